#pragma once

#include <span>

#include "manyview/chart.hpp"
#include "manyview/outcomes.hpp"

namespace manyview::charts {

/// A Kaplan-Meier curve for each group that has a sample, over its numbers at risk.
[[nodiscard]] Plot survival_curves(const Labels& names,
                                   std::span<const std::vector<FollowUp>> groups);

}  // namespace manyview::charts
