#pragma once

#include <numeric>

#include "kernels/block.hpp"

namespace manyview::kernels {

enum class Function {
  relu,
  softplus,
  capped_exp,  ///< exp(10 · tanh(x / 10)). Saved models rely on it: another cap needs another name.
  exp,
  log,
};

/// out = f(x), and slope = f′(x) unless `slope` is empty. `out` may be `x`.
void apply(Function f, ConstBlock x, Block out, Block slope = {});

/// Independent draws from N(0, 1), decided by `first_counter`.
void fill_normal(Block out, std::uint32_t first_counter);

/// x = clamp((x − centre) · gain, ±limit), and 0 for NaN.
void standardise(float* x, const float* centre, const float* gain, float limit, std::size_t count);

/// Ramp k of a column is clamp((x − starts[k]) · gains[k], 0, 1), and NaN for NaN.
void sum_of_ramps(const float* x, ConstBlock starts, ConstBlock gains, float* out);

/// Σ aᵢ bᵢ, for any length: this one needs no padding.
[[nodiscard]] float dot(std::span<const float> a, std::span<const float> b);

/// Σ aᵢ, from first to last.
[[nodiscard]] inline float sum(std::span<const float> values) {
  return std::accumulate(values.begin(), values.end(), 0.0F);
}

/// One row x against several points y. The arrays are padded.
struct Distances {
  std::span<const float> dots;  ///< x · y
  const float* squares;         ///< |y|²
  float square;                 ///< |x|²
};

/// With e = −gain · |x − y|², adds share · exp(e) / 2 to `values` and share · e to `exponents`.
void add_gaussians(Distances distances, float gain, float share, float* values, float* exponents);

/// Σ xⱼ² of each row.
void squared_lengths(ConstBlock x, std::span<float> out);

/// Each row of `out` is in proportion to weightⱼ · exp(scoreⱼ), and sums to `total`. `weights` is
/// padded with zeros. `out` may be `scores`.
void softmax(ConstBlock scores, const float* weights, float total, Block out);

/// Adds `amount`, which is padded, to each of the `rows` of `x`.
void add_to_rows(Block x, std::span<const std::uint32_t> rows, const float* amount);

/// Writes the positions of the values that are neither zero nor NaN, and returns their number.
[[nodiscard]] std::size_t find_nonzeros(std::span<const float> values, std::uint32_t* positions);

/// y += factor · x, for any length.
void add_scaled(std::span<float> y, float factor, std::span<const float> x);

}  // namespace manyview::kernels
