#pragma once

#include <optional>

#include "audit/cohort.hpp"

namespace manyview::auditing {

struct Mismatch {
  double log_odds = 0;                 ///< That the view is another sample's, at an even prior.
  double planted = 0;                  ///< The same when the view is swapped on purpose.
  std::optional<std::size_t> owner{};  ///< The row that the view fits, if one stands out.
};

/// Tells whether one view of each of `rows` belongs with its `others`, by a `linalg::MatchModel`
/// that was fitted without the row and its group. The rows have all of these views.
[[nodiscard]] std::vector<Mismatch> match_view(const ProjectedCohort& cohort, std::size_t view,
                                               const Rows& others, const Rows& rows);

}  // namespace manyview::auditing
