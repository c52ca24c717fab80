#include "linalg/points.hpp"

#include <algorithm>
#include <cmath>

#include "base/rows.hpp"
#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"

namespace manyview::linalg {

Spread spread_of(ConstBlock points, std::span<const std::size_t> rows) {
  const auto count = static_cast<double>(std::max<std::size_t>(rows.size(), 1));
  std::vector<double> sums(points.cols);
  for (const std::size_t row : rows) {
    for (std::size_t j = 0; j < points.cols; ++j) sums[j] += points[row][j];
  }
  Spread spread;
  for (const double sum : sums) spread.mean.push_back(static_cast<float>(sum / count));
  std::vector<double> variances(points.cols);
  for (const std::size_t row : rows) {
    for (std::size_t j = 0; j < points.cols; ++j) {
      const double offset = points[row][j] - spread.mean[j];
      variances[j] += offset * offset / count;
      spread.total_variance += offset * offset / count;
    }
  }
  spread.variances.assign(variances.begin(), variances.end());
  return spread;
}

Spread spread_of(ConstBlock points) { return spread_of(points, row_range(0, points.rows)); }

void subtract(Block points, std::span<const float> offset) {
  for (std::size_t i = 0; i < points.rows; ++i) kernels::add_scaled(points.row(i), -1, offset);
}

void subtract(Block points, std::span<const std::size_t> rows, std::span<const float> offset) {
  for (const std::size_t row : rows) kernels::add_scaled(points.row(row), -1, offset);
}

void centre(Block points) { subtract(points, spread_of(points).mean); }

float length_of(std::span<const float> point) { return std::sqrt(kernels::dot(point, point)); }

float to_unit_length(std::span<float> point) {
  const float length = length_of(point);
  const float gain = length > 1e-12F ? 1 / length : 0;
  for (float& x : point) x *= gain;
  return length;
}

Buffer product(ConstBlock points, ConstBlock axes) {
  Buffer out(points.rows, axes.cols);
  if (out.rows() > 0 && out.cols() > 0) kernels::multiply(points, axes, out);
  return out;
}

Buffer transposed(ConstBlock points) {
  Buffer out(points.cols, points.rows);
  kernels::transpose(points, out);
  return out;
}

Buffer copy_rows(ConstBlock points, std::span<const std::size_t> rows) {
  Buffer copy(rows.size(), points.cols);
  for (std::size_t i = 0; i < rows.size(); ++i) std::ranges::copy(points.row(rows[i]), copy[i]);
  return copy;
}

Matrix to_matrix(ConstBlock points) {
  std::vector<float> values(points.rows * points.cols);
  for (std::size_t i = 0; i < points.rows; ++i) {
    std::ranges::copy(points.row(i), values.data() + i * points.cols);
  }
  return {points.rows, points.cols, std::move(values)};
}

}  // namespace manyview::linalg
