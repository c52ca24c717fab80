#include "experts/penalised.hpp"

#include <cmath>

#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/points.hpp"

namespace manyview::experts {
namespace {

double inner(ConstBlock one, ConstBlock other) {
  double sum = 0;
  for (std::size_t i = 0; i < one.rows; ++i) sum += kernels::dot(one.row(i), other.row(i));
  return sum;
}

void add(Block to, double factor, ConstBlock amount) {
  for (std::size_t i = 0; i < to.rows; ++i)
    kernels::add_scaled(to.row(i), static_cast<float>(factor), amount.row(i));
}

Buffer transposed_product(ConstBlock a, ConstBlock b) {
  Buffer out(a.cols, b.cols);
  kernels::multiply_transposed(a, b, out);
  return out;
}

}  // namespace

PenalisedRegression::PenalisedRegression(Buffer inputs, const WeightedRows& sample,
                                         const Target& target)
    : sample_(sample),
      target_(target),
      inputs_(std::move(inputs)),
      by_rows_(inputs_.rows() < inputs_.cols()) {
  const Buffer neutral(inputs_.rows(), target.link().outputs());
  Buffer gradient = neutral, curvature = neutral;
  target.derivatives(sample.rows, neutral, gradient, curvature);
  for (std::size_t i = 0; i < inputs_.rows(); ++i) {
    const float own = kernels::sum(curvature.row(i)) / static_cast<float>(curvature.cols());
    scales_.push_back(std::sqrt(sample.weights[i] * std::max(own, 1e-4F)));
    for (float& x : inputs_.row(i)) x *= scales_[i];
  }
  gram_ = by_rows_ ? linalg::gram(linalg::transposed(inputs_)) : linalg::gram(inputs_);
  for (std::size_t j = 0; j < gram_.rows(); ++j)
    mean_curvature_ += gram_[j][j] / static_cast<float>(inputs_.rows());
}

Buffer PenalisedRegression::scores_of(const Buffer& coefficients) const {
  return linalg::product(by_rows_ ? gram_ : inputs_, coefficients);
}

// Conjugate gradients, preconditioned by the curvature at θ = 0. Squared errors need one step.
Buffer PenalisedRegression::fit(float penalty) const {
  constexpr int most_steps = 4;  // more did not lower the held-out loss
  const float lambda = penalty * mean_curvature_;
  const linalg::Cholesky factor = linalg::factor_with_ridge(gram_, lambda);
  const std::size_t rows = inputs_.rows(), outputs = target_.link().outputs();
  // Scores are kept times their row's scale, and the derivatives are by those.
  Buffer unknowns(gram_.rows(), outputs), direction = unknowns;
  Buffer scores(rows, outputs), change = scores, plain = scores, gradient = scores,
                                curvature = scores;
  // The penalty is λ / 2 times the inner product of the unknowns with this.
  const auto penalised = [&](const Buffer& own, const Buffer& own_scores) -> ConstBlock {
    return by_rows_ ? own_scores : own;
  };
  const auto slope_along = [&](const Buffer& own, const Buffer& own_scores) {
    return inner(gradient, own_scores) + lambda * inner(unknowns, penalised(own, own_scores));
  };
  double first_size = 0, last_size = 0;
  for (int step = 0; step < most_steps; ++step) {
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t k = 0; k < outputs; ++k) plain[i][k] = scores[i][k] / scales_[i];
    }
    target_.derivatives(sample_.rows, plain, gradient, curvature);
    for (std::size_t i = 0; i < rows; ++i) {
      for (float& slope : gradient.row(i)) slope *= sample_.weights[i] / scales_[i];
    }
    Buffer newton = by_rows_ ? gradient : transposed_product(inputs_, gradient);
    add(newton, lambda, unknowns);
    factor.solve(newton);
    Buffer newton_scores = scores_of(newton);
    const double size = slope_along(newton, newton_scores);
    if (step == 0) first_size = size;
    if (!(size > 1e-5 * first_size)) break;
    if (step > 0 && size < last_size) {
      add(newton, size / last_size, direction);
      add(newton_scores, size / last_size, change);
    }
    last_size = size;
    direction = std::move(newton);
    change = std::move(newton_scores);
    // The loss is flat far from the truth, where a whole Newton step would overshoot. So each row
    // counts with a share of its first curvature at least.
    double bend = lambda * inner(direction, penalised(direction, change));
    constexpr double least = 0.25;
    for (std::size_t i = 0; i < rows; ++i) {
      const double factor_of_row = sample_.weights[i] / (scales_[i] * scales_[i]);
      for (std::size_t k = 0; k < outputs; ++k)
        bend += std::max(factor_of_row * curvature[i][k], least) * change[i][k] * change[i][k];
    }
    const double length = -slope_along(direction, change) / bend;
    add(unknowns, length, direction);
    add(scores, length, change);
  }
  return by_rows_ ? transposed_product(inputs_, unknowns) : unknowns;
}

}  // namespace manyview::experts
