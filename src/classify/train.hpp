#pragma once

#include "classify/model.hpp"
#include "classify/problem.hpp"

namespace manyview::classify {

[[nodiscard]] Model train(Problem problem, const Run& run);

/// SMDC as published: one network a view, trained together on their summed evidence.
void train_together(const Problem& problem, const Run& run, Model& model);

/// The same networks trained apart and on folds, whose held-out rows fit the safeguards.
void train_cross_fitted(const Problem& problem, const Run& run, Model& model);

}  // namespace manyview::classify
