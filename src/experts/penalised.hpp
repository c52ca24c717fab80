#pragma once

#include "experts/problem.hpp"
#include "linalg/cholesky.hpp"

namespace manyview::experts {

/// Minimises Σᵢ wᵢ lossᵢ(xᵢ · θ) + λ |θ|² / 2 under the target's own loss, which makes it logistic,
/// ridge or proportional-hazards regression. The Gram matrix is of the rows or of the columns,
/// whichever are fewer, and serves every penalty. So a wide view of few rows costs little.
class PenalisedRegression {
 public:
  /// `inputs` has a row for each of the sample's.
  PenalisedRegression(Buffer inputs, const WeightedRows& sample, const Target& target);

  /// θ, with a row for each input. λ is `penalty` times the curvature that a mean row adds.
  [[nodiscard]] Buffer fit(float penalty) const;

 private:
  [[nodiscard]] Buffer scores_of(const Buffer& coefficients) const;

  const WeightedRows& sample_;
  const Target& target_;
  Buffer inputs_;              // each row times its scale
  std::vector<float> scales_;  // the root of a row's weight times its curvature at θ = 0
  bool by_rows_;               // whether the unknowns are α, with θ = inputsᵀ α
  Buffer gram_;
  float mean_curvature_ = 1e-12F;
};

}  // namespace manyview::experts
