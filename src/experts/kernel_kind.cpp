#include <array>

#include "base/limits.hpp"
#include "experts/kernel_ridge.hpp"
#include "experts/kind.hpp"

namespace manyview::experts {
namespace {

constexpr std::size_t most_kernel_rows = 5120;     // the time of a fit grows with their cube
constexpr std::size_t most_kernel_columns = 2048;  // of all its views

class Kernels final : public KindOf<KernelRidge> {
  [[nodiscard]] std::string_view name() const override { return KernelRidge::name; }
  [[nodiscard]] bool refits(const Problem& /*problem*/) const override { return true; }

  // A noisy outcome may need any amount of smoothing, and may lie in few columns or in all.
  [[nodiscard]] std::vector<Plan> rivals(const Problem& problem, const std::string& title,
                                         const Rows& tables) const {
    std::vector<Plan> plans;
    for (const bool by_relevance : {true, false}) {
      for (const float penalty : {1.0F, 0.1F, 0.01F, 0.001F})
        plans.push_back({this, title, tables, features::Scale::ranks, penalty, by_relevance});
      if (!problem.tries_alone(name())) break;
    }
    return plans;
  }

  [[nodiscard]] std::vector<Plan> plans_for(const Problem& problem,
                                            std::size_t table) const override {
    return rivals(problem, problem.data.schema[table].name, {table});
  }

  [[nodiscard]] std::vector<Plan> joined_plans(const Problem& problem,
                                               std::span<const std::size_t> views) const override {
    const bool alone = problem.tries_alone(name());
    const Rows tables = alone ? Rows(views.begin(), views.end()) : problem.dense_among(views);
    if (tables.size() < (alone ? 2 : 1)) return {};
    return rivals(problem, "joined kernel", tables);
  }

  [[nodiscard]] double cost(const Problem& problem, const Plan& /*plan*/) const override {
    return static_cast<double>(std::min(problem.labelled.size(), most_kernel_rows)) / 200;
  }

  [[nodiscard]] std::vector<Fitted> fit(const Problem& problem, std::span<const Plan> plans,
                                        const Rows& rows, Random random,
                                        nn::Share share) const override {
    const Plan& plan = plans.front();
    const WeightedRows sample = problem.sample(rows, most_kernel_rows, random);
    const auto size = static_cast<double>(sample.rows.size());
    require_memory(2 * size * size, "the kernel of these rows");
    Member member{fit_features(problem, plan, rows,
                               std::max<std::size_t>((problem.tries_alone(name()) ? 4 : 1) *
                                                         most_kernel_columns / plan.tables.size(),
                                                     1)),
                  {}};
    features::Batch input;
    member.read({problem.data.tables, sample.rows}, input);
    std::vector<float> penalties(plans.size());
    std::ranges::transform(plans, penalties.begin(), &Plan::penalty);
    std::vector<Fitted> fits;
    for (KernelRidge& ridge :
         KernelRidge::fit(member.features, input.block(), sample, *problem.target, penalties)) {
      member.estimator = std::make_shared<KernelRidge>(std::move(ridge));
      fits.push_back({member});
      share.monitor.advance(share.work);
    }
    return fits;
  }
};

}  // namespace

const Kind& kernel_kind() {
  static const Kernels kind;
  return kind;
}

}  // namespace manyview::experts
