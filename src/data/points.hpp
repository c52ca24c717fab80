#pragma once

#include <span>
#include <vector>

#include "kernels/block.hpp"
#include "manyview/matrix.hpp"

// Small operations on dense rows that stand for points, such as an embedding.
namespace manyview::data {

struct Spread {
  std::vector<float> mean;
  double total_variance = 0;
};

/// Of the listed rows of `points`.
[[nodiscard]] Spread spread_of(ConstBlock points, std::span<const std::size_t> rows);
[[nodiscard]] Spread spread_of(ConstBlock points);

/// Turns a point into its direction from `centre`: length 1, or 0 at the centre itself.
void to_direction(std::span<float> point, std::span<const float> centre);

/// The same for each row, from their mean, which it returns.
std::vector<float> to_directions(Block points);

[[nodiscard]] Buffer copy_rows(ConstBlock points, std::span<const std::size_t> rows);
[[nodiscard]] Buffer to_buffer(const Matrix& matrix);
[[nodiscard]] Matrix to_matrix(ConstBlock points);

}  // namespace manyview::data
