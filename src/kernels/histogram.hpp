#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/block.hpp"

// The inner loops of growing a tree. Inputs compete with a quarter of their cuts, which is quicker
// and fits less noise, so a histogram joins the cells of an input in fours.
namespace manyview::kernels {

/// What a split is judged by: a row's gradient, projected on three directions, and its curvature.
struct alignas(16) Sums {
  std::array<float, 4> values{};

  Sums& operator+=(const Sums& other) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += other.values[i];
    return *this;
  }
  Sums& operator-=(const Sums& other) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] -= other.values[i];
    return *this;
  }
  [[nodiscard]] float curvature() const { return values[3]; }

  /// How far the best value for these rows would lower their loss, times two.
  [[nodiscard]] float merit(float ridge) const {
    const auto [a, b, c, h] = values;
    return (a * a + b * b + c * c) / (h + ridge);
  }
};

/// A cell is 0 where its input is unknown, and otherwise from `first_cell` to `last_cell`.
inline constexpr std::size_t cells_in_bin = 16;
inline constexpr std::size_t first_cell = cells_in_bin;
inline constexpr std::size_t last_cell = 255;

/// A cut must leave more curvature than this on each side.
inline constexpr float least_curvature = 1e-3F;

/// Up to `line` inputs, which share a histogram. Each has a slot.
struct InputGroup {
  std::array<const std::uint8_t*, line> cells{};  ///< One for each row. No pointer is null.
  std::array<float, line> last_bins{};  ///< Of each input's greatest cell; 0 for no input.
  std::size_t size = 0;
};

/// The slots start their bins at different cells, so that shuffled inputs try more cuts.
constexpr std::size_t bin_of(std::size_t cell, std::size_t slot) {
  return (cell + slot % 4 * cells_in_bin / 4) / cells_in_bin;
}

/// By bin, and then by slot. Bin 0 is for unknown inputs.
using Histogram = std::array<std::array<Sums, line>, bin_of(last_cell, 3) + 1>;

/// Makes `histogram` that of `rows`. `sums` has an entry for each row of the data.
void count(const InputGroup& inputs, std::span<const std::uint32_t> rows, const Sums* sums,
           Histogram& histogram);

void subtract(Histogram& whole, const Histogram& part);

/// For each slot, the greatest sum of two sides' merits over its cuts between bins, or 0 if it has
/// no cut. Unknown inputs go above in the slots whose bit is set in `unknown_above`.
[[nodiscard]] std::array<float, line> best_merits(const InputGroup& inputs,
                                                  const Histogram& histogram, Sums total,
                                                  float ridge, std::uint32_t unknown_above);

}  // namespace manyview::kernels
