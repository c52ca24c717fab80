#pragma once

#include <cstddef>
#include <vector>

#include "data/folds.hpp"
#include "evaluate/trainings.hpp"
#include "manyview/evaluate.hpp"

namespace manyview::evaluate {

struct Splits {
  data::Coded labels;
  std::size_t groups = 0;         ///< The independent units among the labelled rows.
  std::vector<data::Fold> folds;  ///< Those of one repeat, then of the next.
};

/// Plans a cross-validation. Refuses one that cannot be sound, and warns of one that is weak.
[[nodiscard]] Splits plan_splits(const Labels& labels, const Labels& groups,
                                 const EvaluationOptions& options, Random random,
                                 Trainings& trainings);

}  // namespace manyview::evaluate
