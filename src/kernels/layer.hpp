#pragma once

#include "kernels/adam.hpp"

namespace manyview::kernels {

/// BatchNorm, ReLU and dropout for some of a layer's units. Each pointer has one value a unit.
struct HiddenUnits {
  const float* scale;
  const float* shift;
  float* mean;      ///< Of the batch.
  float* variance;  ///< Of the batch.
  float dropout = 0;
  bool relu = true;  ///< Without it there is only BatchNorm, and `dropout` must be 0.
};

inline constexpr float norm_epsilon = 1e-5F;

/// Normalises the columns of `x` in place, and writes dropout(relu(scale · x + shift)) to `out`.
/// The unit at `out[row] + col` is dropped by the counter `first_counter + row · out.stride + col`.
void activate(Block x, HiddenUnits units, std::uint32_t first_counter, Block out);

/// Turns `delta`, the gradient at `activate`'s output, into the gradient at its input.
void activate_backward(Block delta, ConstBlock normalised, ConstBlock out, HiddenUnits units,
                       float* scale_gradient, float* shift_gradient);

/// Zeroes `delta` where a plain ReLU gave 0.
void relu_backward(Block delta, ConstBlock out);

void column_sums(ConstBlock x, float* sums);

void adam_update(ConstBlock gradient, Parameters parameters, AdamStep step);

}  // namespace manyview::kernels
