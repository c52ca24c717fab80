#pragma once

#include "cmib/problem.hpp"

namespace manyview::cmib {

/// Parts of the variance of what a view's networks read.
struct VarianceParts {
  double shared = 0;  ///< What the other views' codes predict.
  double own = 0;     ///< What the view's own code adds to that.
};

/// Both are adjusted R² of linear fits. H is no measure of what is shared: it is fitted to each
/// sample's own values, so it would explain some of a view that is pure noise.
/// `specific` is S, with a row for each sample.
[[nodiscard]] VarianceParts split_variance(const Problem& problem, ConstBlock specific,
                                           std::size_t view);

}  // namespace manyview::cmib
