#pragma once

#include <bit>
#include <cstdint>

#include "kernels/block.hpp"

// A lone row spends its time fetching weights, so they are also kept as bfloat16: the upper half
// of a float.
namespace manyview::kernels {

inline constexpr std::uint32_t upper_half = 0xffff0000;

inline void round_to_bfloat(Block values) {
  for (std::size_t i = 0; i < values.rows; ++i) {
    for (float& x : values.row(i)) {
      x = std::bit_cast<float>((std::bit_cast<std::uint32_t>(x) + 0x8000) & upper_half);
    }
  }
}

/// Rows 2i and 2i + 1 in the lower and upper halves of row i. Empty if that would lose any bit.
[[nodiscard]] inline Buffer pair_rows(ConstBlock values) {
  Buffer pairs((values.rows + 1) / 2, values.cols);
  for (std::size_t i = 0; i < pairs.rows(); ++i) {
    for (std::size_t j = 0; j < values.cols; ++j) {
      const auto even = std::bit_cast<std::uint32_t>(values[2 * i][j]);
      const auto odd =
          std::bit_cast<std::uint32_t>(2 * i + 1 < values.rows ? values[2 * i + 1][j] : 0);
      if (((even | odd) & ~upper_half) != 0) return {};
      pairs[i][j] = std::bit_cast<float>(odd | even >> 16);
    }
  }
  return pairs;
}

}  // namespace manyview::kernels
