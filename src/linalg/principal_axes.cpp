#include "linalg/principal_axes.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <iterator>

#include "base/rows.hpp"
#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/points.hpp"

namespace manyview::linalg {
namespace {

// Gram-Schmidt, twice over for accuracy. A column that the earlier ones span becomes zeros.
void orthonormalise(Buffer& columns) {
  Buffer rows = transposed(columns);
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    const std::span<float> row = rows.row(i);
    const float before = kernels::dot(row, row);
    for (std::size_t j = 0; j < 2 * i; ++j) {
      kernels::add_scaled(row, -kernels::dot(row, rows.row(j % i)), rows.row(j % i));
    }
    const float after = kernels::dot(row, row);
    const float gain = after > 1e-12F * before ? 1 / std::sqrt(after) : 0;
    for (float& x : row) x *= gain;
  }
  kernels::transpose(rows, columns);
}

}  // namespace

ImplicitRows implicit(ConstBlock rows) {
  return {rows.rows, rows.cols, [=](ConstBlock b, Block out) { kernels::multiply(rows, b, out); },
          [=](ConstBlock b, Block out) { kernels::multiply_transposed(rows, b, out); }};
}

PrincipalAxes principal_axes(ConstBlock rows, std::size_t count, Random random, int iterations) {
  return principal_axes(implicit(rows), count, random, iterations);
}

PrincipalAxes principal_axes(const ImplicitRows& rows, std::size_t count, Random random,
                             int iterations) {
  Buffer basis(rows.cols, count);
  Buffer scores(rows.rows, count);
  for (std::size_t i = 0; i < basis.rows(); ++i) {
    for (float& x : basis.row(i)) x = random.uniform() - 0.5F;
  }
  for (int iteration = 0; iteration < iterations; ++iteration) {
    if (count < rows.cols) {  // otherwise any full basis will do
      rows.multiply(basis, scores);
      rows.multiply_transposed(scores, basis);
    }
    orthonormalise(basis);
  }
  rows.multiply(basis, scores);
  Buffer scatter(count, count);
  kernels::multiply_transposed(scores, scores, scatter);

  const auto size = static_cast<Eigen::Index>(count);
  Eigen::MatrixXd covariance(size, size);
  for (Eigen::Index i = 0; i < size; ++i) {
    for (Eigen::Index j = 0; j < size; ++j) covariance(i, j) = scatter[i][j];
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(covariance);
  PrincipalAxes result{Buffer(rows.cols, count), {}};
  Buffer rotation(count, count);
  for (Eigen::Index axis = 0; axis < size; ++axis) {
    const Eigen::Index from = size - 1 - axis;  // Eigen sorts upwards
    const double variance = solver.eigenvalues()(from) / static_cast<double>(rows.rows);
    result.variances.push_back(static_cast<float>(std::max(variance, 0.0)));
    for (Eigen::Index i = 0; i < size; ++i) {
      rotation[i][axis] = static_cast<float>(solver.eigenvectors()(i, from));
    }
  }
  kernels::multiply(basis, rotation, result.axes);
  return result;
}

// A row's leverage, Σ score² / (n · variance) over the axes, is 1 when it alone decides a
// direction.
PrincipalAxes common_axes(const ImplicitRows& rows, std::size_t count, Random random,
                          int iterations) {
  constexpr float most_leverage = 0.8F;
  constexpr int most_refits = 3;
  Rows kept = row_range(0, rows.rows), left_out;
  ImplicitRows others = rows;
  others.multiply = [&](ConstBlock b, Block out) {
    rows.multiply(b, out);
    if (left_out.empty()) return;
    subtract(out, spread_of(out, kept).mean);  // or their mean would point away from those rows
    for (const std::size_t row : left_out) std::ranges::fill(out.row(row), 0.0F);
  };
  for (int refits = 0;; ++refits) {
    PrincipalAxes found = principal_axes(others, count, random, iterations);
    if (count == rows.cols || refits == most_refits) return found;  // a full basis spans any row
    Buffer scores(rows.rows, count);
    others.multiply(found.axes, scores);
    const auto stands_alone = [&](std::size_t row) {
      float leverage = 0;
      for (std::size_t k = 0; k < count && found.variances[k] > 1e-6F * found.variances[0]; ++k)
        leverage += scores[row][k] * scores[row][k] / found.variances[k];
      return leverage > most_leverage * static_cast<float>(rows.rows);
    };
    std::ranges::copy_if(kept, std::back_inserter(left_out), stands_alone);
    if (std::erase_if(kept, stands_alone) == 0 || kept.empty()) return found;
  }
}

}  // namespace manyview::linalg
