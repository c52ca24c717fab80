#pragma once

#include <vector>

#include "kernels/block.hpp"

namespace manyview::linalg {

/// A + ridge · I = Uᵀ U, for a symmetric A of which the upper triangle is read.
class Cholesky {
 public:
  explicit Cholesky(ConstBlock a, float ridge = 0);

  /// False when the matrix turned out not to be positive definite.
  [[nodiscard]] bool exists() const { return exists_; }

  void forward(Block b) const;   ///< B becomes U⁻ᵀ B.
  void backward(Block b) const;  ///< B becomes U⁻¹ B.

  void solve(Block b) const {
    forward(b);
    backward(b);
  }

 private:
  Buffer u_;
  std::vector<Buffer> inverses_;  // of the squares on U's diagonal
  bool exists_ = true;
};

/// The same for an A that is positive semidefinite. Where rounding leaves it without a factor, the
/// ridge, which is above 0, grows.
[[nodiscard]] Cholesky factor_with_ridge(ConstBlock a, float ridge);

/// Solves A X = B for a positive definite A. X replaces B. Returns false when there is no factor.
[[nodiscard]] bool solve_positive_definite(ConstBlock a, Block b);

/// Aᵀ A
[[nodiscard]] Buffer gram(ConstBlock a);

}  // namespace manyview::linalg
