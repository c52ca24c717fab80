#include <array>

#include "base/limits.hpp"
#include "experts/kernel_ridge.hpp"
#include "experts/kind.hpp"

namespace manyview::experts {
namespace {

constexpr std::size_t most_landmarks = 4096;       // the time of a fit grows with their cube
constexpr std::size_t most_kernel_columns = 2048;  // of all its views

// Pairs of a penalty and a nonlinearity, from the closest fit to nearly a linear one.
constexpr std::array<std::pair<float, float>, 3> smoothings = {
    {{0.3F, 0.5F}, {0.03F, 0.05F}, {0.3F, 0.05F}}};

class Kernels final : public Kind {
  [[nodiscard]] std::string_view name() const override { return KernelRidge::name; }
  [[nodiscard]] bool refits(const Problem& /*problem*/) const override { return true; }

  // A noisy outcome may need any amount of smoothing, and may lie in few columns or in all.
  [[nodiscard]] std::vector<Plan> rivals(const Problem& problem, const std::string& title,
                                         const Rows& tables) const {
    if (!problem.tries_alone(name()))
      return {
          {this, title, tables, features::Scale::ranks, problem.is_ordered() ? 0.5F : 0.03F, 0.5F}};
    std::vector<Plan> plans;
    for (const bool by_relevance : {true, false}) {
      for (const auto& [penalty, nonlinearity] : smoothings) {
        plans.push_back(
            {this, title, tables, features::Scale::ranks, penalty, nonlinearity, by_relevance});
      }
    }
    return plans;
  }

  [[nodiscard]] std::vector<Plan> plans_for(const Problem& problem,
                                            std::size_t table) const override {
    return rivals(problem, problem.data.schema[table].name, {table});
  }

  [[nodiscard]] std::vector<Plan> joined_plans(const Problem& problem,
                                               std::span<const std::size_t> views) const override {
    Rows tables(views.begin(), views.end());
    if (!problem.tries_alone(name()))
      std::erase_if(tables, [&](std::size_t v) { return problem.data.mostly_zeros[v]; });
    if (tables.size() < (problem.tries_alone(name()) ? 2 : 1)) return {};
    return rivals(problem, "joined kernel", tables);
  }

  [[nodiscard]] double cost(const Problem& problem, const Plan& /*plan*/) const override {
    return static_cast<double>(std::min(problem.labelled.size(), most_landmarks)) / 25;
  }

  [[nodiscard]] Fitted fit(const Problem& problem, const Plan& plan, const Rows& rows,
                           Random random, nn::Share share) const override {
    const WeightedRows sample = problem.sample(rows, most_landmarks, random);
    const auto size = static_cast<double>(sample.rows.size());
    require_memory(4 * size * size, "the kernel of these rows");
    Member member{fit_features(problem, plan, rows,
                               std::max<std::size_t>((problem.tries_alone(name()) ? 4 : 1) *
                                                         most_kernel_columns / plan.tables.size(),
                                                     1)),
                  {}};
    features::Batch input;
    member.read({problem.data.tables, sample.rows}, input);
    member.estimator = std::make_shared<KernelRidge>(KernelRidge::fit(
        member.features, input, sample, *problem.target, plan.penalty, plan.nonlinearity));
    share.monitor.advance(share.work);
    return {std::move(member)};
  }

  [[nodiscard]] std::shared_ptr<const Estimator> load(const store::Reader& in,
                                                      const features::Features& inputs,
                                                      std::size_t outputs) const override {
    return std::make_shared<KernelRidge>(KernelRidge::load(in, inputs, outputs));
  }
};

}  // namespace

const Kind& kernel_kind() {
  static const Kernels kind;
  return kind;
}

}  // namespace manyview::experts
