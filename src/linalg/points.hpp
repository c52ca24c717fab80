#pragma once

#include <span>
#include <vector>

#include "kernels/block.hpp"
#include "manyview/matrix.hpp"

// Small operations on dense rows that stand for points, such as an embedding.
namespace manyview::linalg {

struct Spread {
  std::vector<float> mean;
  std::vector<float> variances;
  double total_variance = 0;
};

/// Of the listed rows of `points`.
[[nodiscard]] Spread spread_of(ConstBlock points, std::span<const std::size_t> rows);
[[nodiscard]] Spread spread_of(ConstBlock points);

/// Moves the points, or the listed ones, by −`offset`.
void subtract(Block points, std::span<const float> offset);
void subtract(Block points, std::span<const std::size_t> rows, std::span<const float> offset);

/// Subtracts the points' mean from each.
void centre(Block points);

[[nodiscard]] float length_of(std::span<const float> point);

/// Scales a point to length 1, unless it is 0. Returns the length that it had.
float to_unit_length(std::span<float> point);

/// points · axes, either of which may be empty.
[[nodiscard]] Buffer product(ConstBlock points, ConstBlock axes);

[[nodiscard]] Buffer transposed(ConstBlock points);
[[nodiscard]] Buffer copy_rows(ConstBlock points, std::span<const std::size_t> rows);
[[nodiscard]] Matrix to_matrix(ConstBlock points);

}  // namespace manyview::linalg
