#include "kernels/bfloat.hpp"

#include <algorithm>
#include <bit>

namespace manyview::kernels {

std::uint16_t to_bfloat(float value) {
  return (std::bit_cast<std::uint32_t>(value) + 0x8000) >> 16;
}

float from_bfloat(std::uint16_t bits) { return std::bit_cast<float>(std::uint32_t{bits} << 16); }

void round_to_bfloat(Block values) {
  for (std::size_t i = 0; i < values.rows; ++i) {
    for (float& x : values.row(i)) x = from_bfloat(to_bfloat(x));
  }
}

bool fits_bfloat(ConstBlock values) {
  const auto fits = [](float x) { return from_bfloat(to_bfloat(x)) == x; };
  for (std::size_t i = 0; i < values.rows; ++i) {
    if (!std::ranges::all_of(values.row(i), fits)) return false;
  }
  return true;
}

Buffer pair_rows(ConstBlock values) {
  if (!fits_bfloat(values)) return {};
  Buffer pairs((values.rows + 1) / 2, values.cols);
  for (std::size_t i = 0; i < pairs.rows(); ++i) {
    for (std::size_t j = 0; j < values.cols; ++j) {
      const std::uint32_t odd = to_bfloat(2 * i + 1 < values.rows ? values[2 * i + 1][j] : 0);
      pairs[i][j] = std::bit_cast<float>(odd << 16 | to_bfloat(values[2 * i][j]));
    }
  }
  return pairs;
}

}  // namespace manyview::kernels
