#include <algorithm>

#include "base/limits.hpp"
#include "experts/kind.hpp"
#include "experts/linear.hpp"
#include "experts/penalised.hpp"
#include "kernels/bfloat.hpp"
#include "linalg/points.hpp"

namespace manyview::experts {
namespace {

using features::Scale;

constexpr std::size_t most_linear_columns = 4096;  // of all its views
// More rows would cost memory, and move a linear model little.
constexpr std::size_t most_linear_rows = 8192;
constexpr std::size_t most_linear_cells = 30'000'000;

class Linears final : public KindOf<Linear> {
  [[nodiscard]] std::string_view name() const override { return Linear::name; }
  [[nodiscard]] bool refits(const Problem& /*problem*/) const override { return true; }

  [[nodiscard]] std::vector<Plan> rivals(const std::string& title, const Rows& tables,
                                         std::initializer_list<Scale> scales) const {
    std::vector<Plan> plans;
    for (const Scale scale : scales) {
      for (const float penalty : {30.0F, 1.5F, 0.075F, 0.004F, 0.0002F})
        plans.push_back({this, title, tables, scale, penalty});
    }
    return plans;
  }

  // A network reads a sparse view as it is, and so at far less cost.
  [[nodiscard]] std::vector<Plan> plans_for(const Problem& problem,
                                            std::size_t table) const override {
    if (problem.data.mostly_zeros[table] && problem.tries_alone("network")) return {};
    return rivals(problem.data.schema[table].name, {table}, {Scale::z_scores});
  }

  [[nodiscard]] std::vector<Plan> joined_plans(const Problem& problem,
                                               std::span<const std::size_t> views) const override {
    const Rows tables = problem.tries_alone("network") ? problem.dense_among(views)
                                                       : Rows(views.begin(), views.end());
    if (tables.empty()) return {};
    return rivals("joined linear", tables, {Scale::z_scores, Scale::ranks});
  }

  [[nodiscard]] double cost(const Problem& /*problem*/, const Plan& /*plan*/) const override {
    return 3;
  }

  [[nodiscard]] std::vector<Fitted> fit(const Problem& problem, std::span<const Plan> plans,
                                        const Rows& rows, Random random,
                                        nn::Share share) const override {
    const Plan& plan = plans.front();
    Member member{fit_features(problem, plan, rows,
                               std::max<std::size_t>(most_linear_columns / plan.tables.size(), 1)),
                  {}};
    const std::size_t width = member.features.width();
    const WeightedRows sample =
        problem.sample(rows, std::min(most_linear_rows, most_linear_cells / width), random);
    require_memory(12.0 * static_cast<double>(sample.rows.size() * width),
                   "a linear model of these views");
    std::vector<float> gains;
    const PenalisedRegression regression(
        even_inputs(problem.data.tables, member, sample.rows, gains), sample, *problem.target);
    std::vector<Fitted> fits;
    for (const Plan& rival : plans) {
      const Buffer all = regression.fit(rival.penalty);
      Buffer weights = linalg::copy_rows(all, row_range(0, width));
      for (std::size_t j = 0; j < width; ++j) {
        for (float& weight : weights.row(j)) weight *= gains[j];
      }
      if (weights.cols() > 1) kernels::round_to_bfloat(weights);
      member.estimator =
          std::make_shared<Linear>(member.features, std::move(weights),
                                   linalg::copy_rows(all, row_range(width, all.rows())));
      fits.push_back({member});
      share.monitor.advance(share.work);
    }
    return fits;
  }
};

}  // namespace

const Kind& linear_kind() {
  static const Linears kind;
  return kind;
}

}  // namespace manyview::experts
