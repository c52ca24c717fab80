#include "linalg/cholesky.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "manyview/error.hpp"

// A = Uᵀ U, a band of rows at a time. Eigen factors each band's square, and the products go through
// our own kernel: Eigen is built for the oldest instruction set, which is several times slower.
namespace manyview::linalg {
namespace {

constexpr std::size_t band = 48;

void subtract(Block from, ConstBlock amount) {
  for (std::size_t i = 0; i < from.rows; ++i) kernels::add_scaled(from.row(i), -1, amount.row(i));
}

void replace(Block old, ConstBlock values) {
  for (std::size_t i = 0; i < old.rows; ++i) std::ranges::copy(values.row(i), old[i]);
}

// U⁻¹ for one square on the diagonal, or no rows when it has no such factor.
Buffer inverse_factor(ConstBlock square) {
  using Rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const auto size = static_cast<Eigen::Index>(square.rows);
  const Eigen::Map<const Rows, 0, Eigen::OuterStride<>> given(
      square.data, size, size, Eigen::OuterStride<>(static_cast<Eigen::Index>(square.stride)));
  const Eigen::LLT<Eigen::MatrixXd, Eigen::Upper> factor(given.cast<double>());
  if (factor.info() != Eigen::Success) return {};
  const Eigen::MatrixXd inverse = factor.matrixU().solve(Eigen::MatrixXd::Identity(size, size));
  Buffer result(square.rows, square.rows);
  for (Eigen::Index i = 0; i < size; ++i) {
    for (Eigen::Index j = i; j < size; ++j) result[i][j] = static_cast<float>(inverse(i, j));
  }
  return result;
}

// Takes from the band of `side` that starts at `first` what the rows above it account for.
Block eliminate(ConstBlock u, std::size_t first, Block side) {
  const Block own = side.row_slice(first, std::min(band, u.rows - first));
  if (first == 0) return own;
  Buffer above(own.rows, first), product(own.rows, own.cols);
  kernels::transpose(u.top(first).col_slice(first, own.rows), above);
  kernels::multiply(above, side.top(first), product);
  subtract(own, product);
  return own;
}

void divide(ConstBlock inverse, Block own) {
  Buffer product(own.rows, own.cols);
  kernels::multiply_transposed(inverse, own, product);
  replace(own, product);
}

}  // namespace

Cholesky::Cholesky(ConstBlock a, float ridge) : u_(a.rows, a.rows) {
  replace(u_, a);
  for (std::size_t j = 0; j < a.rows; ++j) u_[j][j] += ridge;
  for (std::size_t first = 0; first < a.rows && exists_; first += band) {
    const Block right = u_.all().col_slice(first, a.rows - first);
    const Block own = eliminate(u_, first, right);
    exists_ = inverses_.emplace_back(inverse_factor(own)).rows() > 0;
    if (exists_) divide(inverses_.back(), own);
  }
}

void Cholesky::forward(Block b) const {
  for (std::size_t first = 0; first < b.rows; first += band)
    divide(inverses_[first / band], eliminate(u_, first, b));
}

void Cholesky::backward(Block b) const {
  const std::size_t size = b.rows;
  Buffer space;
  for (std::size_t index = inverses_.size(); index-- > 0;) {
    const std::size_t first = index * band;
    const std::size_t end = std::min(first + band, size);
    const Block own = b.row_slice(first, end - first);
    const Block product = space.scratch(own.rows, own.cols);
    if (end < size) {
      kernels::multiply(u_.all().row_slice(first, own.rows).col_slice(end, size - end),
                        b.row_slice(end, size - end), product);
      subtract(own, product);
    }
    kernels::multiply(inverses_[index], own, product);
    replace(own, product);
  }
}

Cholesky factor_with_ridge(ConstBlock a, float ridge) {
  for (; std::isfinite(ridge); ridge *= 10) {
    if (Cholesky factor(a, ridge); factor.exists()) return factor;
  }
  throw Error("a matrix of the fit is not finite");
}

bool solve_positive_definite(ConstBlock a, Block b) {
  const Cholesky factor(a);
  if (factor.exists()) factor.solve(b);
  return factor.exists();
}

// Only the upper triangle is multiplied out.
Buffer gram(ConstBlock a) {
  Buffer out(a.cols, a.cols), turned;
  for (std::size_t first = 0; first < a.cols; first += 4 * band) {
    const std::size_t count = std::min(4 * band, a.cols - first);
    const Block own = turned.scratch(count, a.rows);
    kernels::transpose(a.col_slice(first, count), own);
    kernels::multiply(own, a.col_slice(first, a.cols - first),
                      out.all().row_slice(first, count).col_slice(first, a.cols - first));
  }
  for (std::size_t i = 0; i < a.cols; ++i) {
    for (std::size_t j = 0; j < i; ++j) out[i][j] = out[j][i];
  }
  return out;
}

}  // namespace manyview::linalg
