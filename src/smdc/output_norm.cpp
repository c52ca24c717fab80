#include "smdc/output_norm.hpp"

#include <algorithm>
#include <cmath>

namespace manyview::smdc {
namespace {

constexpr float least_momentum = 0.1F;

}  // namespace

OutputNorm::OutputNorm(std::span<const float> shifts, std::size_t batch_capacity)
    : affine_(2, shifts.size()),
      affine_gradient_(2, shifts.size()),
      moments_(2, shifts.size()),
      running_moments_(2, shifts.size()),
      normalised_(batch_capacity, shifts.size()) {
  std::ranges::copy(shifts, affine_.value[0]);
  // A row's gradient grows with its evidence. So where the outputs spread widely from the start,
  // the rows that happen to lie low are never learnt.
  std::ranges::fill(affine_.value.row(1), 1 / std::sqrt(static_cast<float>(shifts.size())));
  std::ranges::fill(running_moments_.row(1), 1.0F);
}

kernels::HiddenUnits OutputNorm::units() {
  return {.scale = affine_.value[1],
          .shift = affine_.value[0],
          .mean = moments_[0],
          .variance = moments_[1],
          .relu = false};
}

void OutputNorm::forward(Block outputs) {
  if (outputs.rows == 0) return;
  const std::size_t classes = outputs.cols;
  for (std::size_t i = 0; i < outputs.rows; ++i) std::ranges::copy(outputs.row(i), normalised_[i]);
  kernels::activate(normalised_.top(outputs.rows), units(), 0, outputs);
  if (outputs.rows < 2) return;
  // A plain mean over the first steps, so that a short run does not keep the starting values.
  const float momentum = std::max(least_momentum, 1 / static_cast<float>(++steps_));
  for (std::size_t moment = 0; moment < 2; ++moment) {
    float* running = running_moments_[moment];
    for (std::size_t k = 0; k < classes; ++k) {
      running[k] += momentum * (moments_[moment][k] - running[k]);
    }
  }
}

void OutputNorm::backward(Block gradient, kernels::AdamStep step) {
  if (gradient.rows == 0) return;
  // With no ReLU, the kernel only asks of the result that it be finite, as the normalised rows are.
  const ConstBlock normalised = normalised_.top(gradient.rows);
  kernels::activate_backward(gradient, normalised, normalised, units(), affine_gradient_[1],
                             affine_gradient_[0]);
  step.l2 = 0;  // it would outweigh a rare class's gradient, and shrink its scale to nothing
  kernels::adam_update(affine_gradient_, affine_.all(), step);
}

void OutputNorm::fold_into(nn::Layer& last) const {
  for (std::size_t k = 0; k < last.bias.cols(); ++k) {
    const float gain =
        affine_.value[1][k] / std::sqrt(running_moments_[1][k] + kernels::norm_epsilon);
    for (std::size_t i = 0; i < last.weights.rows(); ++i) last.weights[i][k] *= gain;
    last.bias[0][k] = affine_.value[0][k] + gain * (last.bias[0][k] - running_moments_[0][k]);
    if (!std::isfinite(last.bias[0][k])) nn::throw_diverged();
  }
}

}  // namespace manyview::smdc
