#pragma once

#include "validation/scorer.hpp"

namespace manyview::validation {

/// Which of the views have one of the `wanted` names. Refuses an unknown name, and all views.
[[nodiscard]] std::vector<bool> baseline_views(const Labels& wanted, const Labels& names);

/// All columns as one view, for a model that fuses nothing.
[[nodiscard]] View side_by_side(const Views& views);

/// Compares two sets of answers to the same rows, where `base` had one of its `views`.
[[nodiscard]] Baseline compare_with_baseline(const outcome::Judge& judge, const Scorer& scorer,
                                             const outcome::Answers& full, outcome::Answers base,
                                             const Views& views);

}  // namespace manyview::validation
