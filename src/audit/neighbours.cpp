
#include <algorithm>
#include <array>

#include "audit/cohort.hpp"
#include "base/messages.hpp"
#include "linalg/nearest.hpp"
#include "linalg/points.hpp"
#include "linalg/quantile.hpp"

// Rows that are too far from their neighbours, or too near.
namespace manyview::auditing {
namespace {

constexpr std::size_t near_count = 4;
constexpr std::size_t most_cell_rows = 2500;
constexpr std::size_t least_compared_rows = 8;

using linalg::distance;
using linalg::Near;
using Nearest = std::array<Near, near_count>;

// An outlier lies over 2.5 times as far from its fourth neighbour as rows usually do, and far out
// among those distances. So a class of five is none.
void score_outliers(const ProjectedCohort& cohort, std::size_t v, std::span<const Nearest> near,
                    Audit& audit) {
  const Components& view = cohort.components[v];
  // In a narrow view neighbours are so close that any gap would look large.
  const auto floor =
      static_cast<float>(linalg::spread_of(view.points, view.rows).total_variance / 2 + 1e-12);
  std::vector<float> logs;
  for (const std::size_t row : view.rows)
    logs.push_back(
        std::log(std::pow(near[row].back().distance, 2.0F) + 2 * view.residuals[row] + floor) / 2);
  const auto [median, spread] = linalg::upper_spread(logs, 0.84, std::log(2.5F) / 4);
  const float bar = median + 4 * spread;
  for (std::size_t i = 0; const std::size_t row : view.rows) {
    const double score = std::max(logistic(5 * (logs[i++] - bar)), view.is_sound(row) ? 0 : 0.9);
    SampleAudit& sample = audit.samples[row];
    if (score <= sample.outlier) continue;
    sample.outlier = score;
    if (score > 0.5) sample.outlier_view = cohort.name(v);
  }
}

// How small d₁ / d₃ must be for a copy, or 0 if rows of this view are often equal by chance. In m
// dimensions it is under x about 2 xᵐ of the time, and (d₃ / d₄)ᵐ has the median 0.79.
float copy_bar(const Components& view, std::span<const Nearest> near) {
  std::vector<float> ratios;
  std::size_t tied = 0;
  for (const std::size_t row : view.rows) {
    const auto [first, second, third, fourth] = near[row];
    tied += second.distance <= 1e-4F * fourth.distance ? 1 : 0;
    if (fourth.distance > 0) ratios.push_back(third.distance / fourth.distance);
  }
  if (view.points.cols() < 5 || tied > 3 + view.rows.size() / 100 || ratios.empty()) return 0;
  const double dimensions =
      std::log(0.79) / std::log(std::min(linalg::quantile(ratios, 0.5), 0.999F));
  return static_cast<float>(
      std::min(std::pow(0.002 / static_cast<double>(view.rows.size()), 1 / dimensions), 0.3));
}

}  // namespace

void check_neighbours(const ProjectedCohort& cohort, Audit& audit) {
  const std::size_t count = cohort.components.size();
  Rows compared = row_range(0, count);
  std::erase_if(compared, [&](std::size_t v) {
    if (cohort.components[v].rows.size() >= least_compared_rows) return false;
    audit.unchecked.push_back(
        fmt::format("Outliers and duplicates in '{}': it has fewer than {} samples.",
                    cohort.name(v), least_compared_rows));
    return true;
  });
  std::vector near(count, std::vector<Nearest>(cohort.rows()));
  cohort.for_each_view("comparing the samples", [&](std::size_t v) {
    const Components& view = cohort.components[v];
    if (view.rows.size() >= least_compared_rows)
      linalg::find_near(view.points, view.rows, {near_count, most_cell_rows}, Random(cohort.seed),
                        [&](std::size_t row, std::span<const Near> found) {
                          std::ranges::copy(found, near[v][row].begin());
                        });
  });
  // Of a sample that was entered twice, no view may hold another neighbour that is nearer.
  const auto alike_in_all = [&](std::size_t one, std::size_t other) {
    return std::ranges::all_of(compared, [&](std::size_t v) {
      const dataset::CheckedTable& table = cohort.data.tables[v];
      return !table.has(one) || !table.has(other) ||
             distance(cohort.components[v].points, one, other) <=
                 near[v][one].back().distance * 1.001F + 1e-6F;
    });
  };
  bool can_tell = false;
  for (const std::size_t v : compared) {
    score_outliers(cohort, v, near[v], audit);
    const float bar = copy_bar(cohort.components[v], near[v]);
    can_tell |= bar > 0;
    for (const std::size_t row : cohort.components[v].rows) {
      const auto [least, other] = near[v][row][0];
      const float third = near[v][row][2].distance;
      if (least >= bar * third || cohort.are_related(row, other)) continue;
      if (alike_in_all(row, other)) {
        audit.samples[row].duplicate_of = other;
      } else if (row < other && least < 0.05F * third) {
        audit.findings.push_back(
            {"duplicate",
             fmt::format("Samples {} and {} are near copies in '{}', but not in their other views.",
                         cohort.sample(row), cohort.sample(other), cohort.name(v))});
      }
    }
  }
  if (!can_tell && !compared.empty())
    audit.unchecked.emplace_back(
        "Duplicates: the views have so few distinct values that rows can be equal by chance.");
}

}  // namespace manyview::auditing
