#include "cmib/reconstruction.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/elementwise.hpp"

namespace manyview::cmib {
namespace {

constexpr std::size_t widest_exact = 4096;
constexpr std::size_t sketch_width = 2048;

void subtract_row(const features::Batch& view, std::size_t row, std::span<float> residual) {
  const bool exact = residual.size() == view.cols;
  const float gain = std::sqrt(static_cast<float>(residual.size()) / static_cast<float>(view.cols));
  const auto subtract = [&](std::size_t column, float value) {
    const std::uint64_t hash = Random(column).bits();
    residual[exact ? column : hash % sketch_width] -=
        exact || hash >> 63 ? gain * value : -gain * value;
  };
  if (view.is_sparse) {
    for (std::size_t at = view.sparse.starts[row]; at < view.sparse.starts[row + 1]; ++at) {
      subtract(view.sparse.columns[at], view.sparse.values[at]);
    }
  } else if (exact) {
    kernels::add_scaled(residual, -1, view.block().row(row));
  } else {
    for (std::size_t column = 0; column < view.cols; ++column)
      subtract(column, view.dense[row][column]);
  }
}

}  // namespace

std::size_t target_width(std::size_t view_width) {
  return view_width <= widest_exact ? view_width : sketch_width;
}

double reconstruction_error(const features::Batch& view, std::size_t batch_rows,
                            nn::Learner& decoder) {
  const Block residuals = decoder.output();
  const Block gradient = decoder.output_gradient();
  const float per_cell = 1 / static_cast<float>(batch_rows * residuals.cols);
  double error = 0;
  for (std::size_t i = 0; i < residuals.rows; ++i) {
    const std::span<float> residual = residuals.row(i);
    subtract_row(view, i, residual);
    error += kernels::dot(residual, residual);
    std::ranges::transform(residual, gradient[i], [&](float x) { return 2 * per_cell * x; });
  }
  return error * per_cell;
}

}  // namespace manyview::cmib
