#include "linalg/canonical.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/points.hpp"
#include "linalg/principal_axes.hpp"

namespace manyview::linalg {
namespace {

// Principal components are uncorrelated, so whitening them is a gain for each.
std::vector<float> whitening_gains(ConstBlock components) {
  const auto rows = static_cast<float>(components.rows);
  std::vector<float> gains(components.cols);
  for (std::size_t i = 0; i < components.rows; ++i) {
    for (std::size_t j = 0; j < gains.size(); ++j) gains[j] += components[i][j] * components[i][j];
  }
  const float ridge = kernels::sum(gains) * 2 / rows + 1e-12F;
  for (float& gain : gains) gain = 1 / std::sqrt(gain + ridge);
  return gains;
}

void scale_rows(Block axes, std::span<const float> gains) {
  for (std::size_t i = 0; i < axes.rows; ++i) {
    for (float& x : axes.row(i)) x *= gains[i];
  }
}

}  // namespace

// The singular vectors of the whitened cross-covariance C: the right ones V are the principal axes
// of its rows, and the left ones are C V, at unit length.
CanonicalAxes canonical_axes(ConstBlock first, ConstBlock second, std::size_t count) {
  const std::vector<float> first_gains = whitening_gains(first);
  const std::vector<float> second_gains = whitening_gains(second);
  Buffer cross(first.cols, second.cols);
  kernels::multiply_transposed(first, second, cross);
  for (std::size_t i = 0; i < first.cols; ++i) {
    for (std::size_t j = 0; j < second.cols; ++j) cross[i][j] *= first_gains[i] * second_gains[j];
  }
  const PrincipalAxes right = principal_axes(cross, second.cols, Random(0));
  CanonicalAxes axes{Buffer(first.cols, count), Buffer(second.cols, count)};
  for (std::size_t j = 0; j < second.cols; ++j) {
    std::copy_n(right.axes[j], std::min(count, second.cols), axes.second[j]);
  }
  kernels::multiply(cross, axes.second, axes.first);
  Buffer left(count, first.cols);
  kernels::transpose(axes.first, left);
  for (std::size_t k = 0; k < count; ++k) to_unit_length(left.row(k));
  kernels::transpose(left, axes.first);
  const float root = std::sqrt(static_cast<float>(first.rows));
  scale_rows(axes.first, first_gains);
  scale_rows(axes.second, second_gains);
  for (Buffer* side : {&axes.first, &axes.second})
    scale_rows(*side, std::vector(side->rows(), root));
  return axes;
}

float log_odds_of_match(std::span<const float> u, std::span<const float> w,
                        std::span<const float> correlations) {
  float log_odds = 0;
  for (std::size_t k = 0; k < correlations.size(); ++k) {
    const float rho = correlations[k];
    const float rest = 1 - rho * rho;
    log_odds -=
        (std::log(rest) + rho * (rho * (u[k] * u[k] + w[k] * w[k]) - 2 * u[k] * w[k]) / rest) / 2;
  }
  return log_odds;
}

}  // namespace manyview::linalg
