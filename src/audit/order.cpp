#include <algorithm>

#include "audit/cohort.hpp"
#include "base/messages.hpp"
#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/points.hpp"

// Whole tables whose values have come apart from their IDs.
namespace manyview::auditing {
namespace {

constexpr std::size_t leading_components = 8;
constexpr std::size_t most_ordered_rows = 3000;
constexpr double clear_dependence = 8;  // standard deviations

// A guess at where each sample's values really are, as a position among the view's rows.
struct Reordering {
  std::string remedy;
  Rows sources;
};

std::vector<Reordering> reorderings(const ProjectedCohort& cohort, const Rows& rows) {
  const std::size_t count = rows.size();
  std::vector<Reordering> all;
  for (const std::size_t step : {1, 2}) {
    for (const bool down : {true, false}) {
      Rows sources = row_range(0, count);
      for (std::size_t& at : sources) at = (at + (down ? step : count - step)) % count;
      all.push_back(
          {fmt::format("moved {} by {}", down ? "up" : "down", step == 1 ? "one row" : "two rows"),
           sources});
    }
  }
  const Rows plain = row_range(0, count);
  all.push_back({"in reverse order", {plain.rbegin(), plain.rend()}});
  if (cohort.info.ids.empty()) return all;
  Rows sorted = plain, unsorted = plain;
  std::ranges::stable_sort(sorted, {}, [&](std::size_t at) { return cohort.info.ids[rows[at]]; });
  for (std::size_t at = 0; at < count; ++at) unsorted[sorted[at]] = at;
  all.push_back({"sorted as the IDs would be", sorted});
  all.push_back({"given to the IDs in sorted order", unsorted});
  return all;
}

Buffer standardised(const Components& view, const Rows& rows) {
  Buffer values = linalg::copy_rows(
      view.points.all().col_slice(0, std::min(view.points.cols(), leading_components)), rows);
  linalg::centre(values);
  for (std::size_t k = 0; k < values.cols(); ++k) {
    float squares = 1e-12F;
    for (std::size_t i = 0; i < rows.size(); ++i) squares += values[i][k] * values[i][k];
    const float gain = std::sqrt(static_cast<float>(rows.size()) / squares);
    for (std::size_t i = 0; i < rows.size(); ++i)
      values[i][k] = std::clamp(gain * values[i][k], -2.5F, 2.5F);
  }
  return values;
}

// n Σ r² over the pairs of components is χ² for unrelated views. This is its z-score, for the other
// view that has the highest.
double dependence(const ProjectedCohort& cohort, std::size_t view, const Rows& sources) {
  const Rows& rows = cohort.components[view].rows;
  double highest = 0;
  for (std::size_t v = 0; v < cohort.components.size(); ++v) {
    Rows own, theirs;
    for (std::size_t at = 0; v != view && at < rows.size() && own.size() < most_ordered_rows;
         ++at) {
      if (!cohort.components[v].is_sound(rows[at]) ||
          !cohort.components[view].is_sound(rows[sources[at]]))
        continue;
      own.push_back(rows[sources[at]]);
      theirs.push_back(rows[at]);
    }
    if (own.size() < 20) continue;
    const Buffer x = standardised(cohort.components[view], own),
                 y = standardised(cohort.components[v], theirs);
    Buffer cross(x.cols(), y.cols());
    kernels::multiply_transposed(x, y, cross);
    double sum = 0;
    for (std::size_t i = 0; i < cross.rows(); ++i) sum += kernels::dot(cross.row(i), cross.row(i));
    const auto freedom = static_cast<double>(x.cols() * y.cols());
    highest = std::max(
        highest, (sum / static_cast<double>(own.size()) - freedom) / std::sqrt(2 * freedom + 8));
  }
  return highest;
}

}  // namespace

void check_order(const ProjectedCohort& cohort, Audit& audit) {
  const std::size_t count = cohort.components.size();
  std::vector<double> as_given;
  as_given.reserve(count);
  for (std::size_t v = 0; v < count; ++v)
    as_given.push_back(dependence(cohort, v, row_range(0, cohort.components[v].rows.size())));
  const bool others_agree = std::ranges::max(as_given) > clear_dependence;
  for (std::size_t v = 0; v < count; ++v) {
    const Rows& rows = cohort.components[v].rows;
    if (rows.size() < 20) continue;
    std::pair<double, std::string> best;
    for (const auto& [remedy, sources] : reorderings(cohort, rows))
      best = std::max(best, {dependence(cohort, v, sources), remedy});
    if (best.first > 1.3 * as_given[v] + clear_dependence) {
      audit.findings.push_back(
          {"order", fmt::format("The values of '{}' fit the other views far better when they are "
                                "{}. Check that its rows have not come apart from their IDs{}.",
                                cohort.name(v), best.second,
                                count == 2 ? ", or those of the other view" : "")});
      if (count == 2) return;
    } else if (others_agree && as_given[v] < 3) {
      audit.findings.push_back(
          {"order",
           fmt::format("View '{}' shares nothing with the others, though they do with each other. "
                       "If it should, it may have been sorted apart from its IDs.",
                       cohort.name(v))});
    }
  }
}

}  // namespace manyview::auditing
