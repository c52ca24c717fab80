#pragma once

#include <string>
#include <vector>

#include "base/random.hpp"
#include "kernels/block.hpp"
#include "manyview/cohort.hpp"

namespace manyview::testing {

/// Noise, in which a row of class k (the row's number modulo 3) is `shift` higher in column k.
inline View planted_view(std::string name, std::size_t rows, std::size_t cols, float shift,
                         Random random) {
  std::vector<float> values(rows * cols);
  for (float& value : values) value = random.normal();
  for (std::size_t row = 0; row < rows; ++row) values[row * cols + row % 3] += shift;
  return {std::move(name), Matrix(rows, cols, std::move(values))};
}

inline Buffer to_buffer(const Matrix& matrix) {
  Buffer buffer(matrix.rows(), matrix.cols());
  for (std::size_t i = 0; i < matrix.rows(); ++i) matrix.read_row(i, buffer.row(i));
  return buffer;
}

inline Labels planted_labels(std::size_t rows) {
  Labels labels;
  for (std::size_t row = 0; row < rows; ++row) labels.emplace_back(1, "abc"[row % 3]);
  return labels;
}

inline SampleInfo classes_of(Labels labels) {
  return {.task = "classify", .labels = std::move(labels)};
}

}  // namespace manyview::testing
