#pragma once

#include "nn/learner.hpp"

namespace manyview::smdc {

/// BatchNorm on a network's outputs, with no ReLU after it.
///
/// The penalties push down K − 1 outputs for each that the error pushes up. Without this layer all
/// of them sink together, until none has a gradient. With it, a class's mean over the batch is one
/// slow parameter, so the weights can lower the wrong rows only by raising the right ones.
class OutputNorm {
 public:
  OutputNorm(std::span<const float> shifts, std::size_t batch_capacity);

  /// Normalises a batch in place.
  void forward(Block outputs);

  /// Turns the gradient by the result into that by the outputs, and moves the shift and scale.
  void backward(Block gradient, kernels::AdamStep step);

  /// Makes the network's last layer normalise too, by the moments of recent batches.
  void fold_into(nn::Layer& last) const;

  /// Row 0 is the shift, and row 1 the scale.
  [[nodiscard]] nn::Trainable& affine() { return affine_; }

 private:
  [[nodiscard]] kernels::HiddenUnits units();

  nn::Trainable affine_;
  Buffer affine_gradient_;
  Buffer moments_;          // rows: the batch's mean and its variance
  Buffer running_moments_;  // the same, averaged over recent batches
  Buffer normalised_;
  std::size_t steps_ = 0;
};

}  // namespace manyview::smdc
