#pragma once

#include "validation/illustrations.hpp"

// The cards about markers.
namespace manyview::report {

/// A heat map of z-scores, with a column for each of `groups`.
[[nodiscard]] charts::Card heat_map(std::span<const attribution::MarkerLevels> markers,
                                    Labels groups, std::string caption, charts::Width width);

/// A forest plot and a table of a dozen of the tested `columns`, which the views take turns to
/// give.
[[nodiscard]] std::vector<charts::Card> effect_cards(const std::vector<ColumnContribution>& columns,
                                                     const std::string& effect_name);

/// Those, their heat map in the `groups`, and how they correlate across views.
[[nodiscard]] std::vector<charts::Card> marker_cards(const validation::TestedMarkers& tested,
                                                     const outcome::MarkerGroups& groups);

[[nodiscard]] Finding on_markers(const validation::TestedMarkers& tested);

}  // namespace manyview::report
