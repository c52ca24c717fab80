#pragma once

#include <span>

#include "validation/splits.hpp"

namespace manyview::validation {

/// Whether held-out answers rank the outcomes better than chance, by a one-sided test at 5%.
///
/// Every class counts alike, however rare, and rows of one unit are not taken as independent.
[[nodiscard]] bool beats_chance(const Judge& judge, const Splits& splits, const Answers& answers);

}  // namespace manyview::validation
