#include "fusion/pooling.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/elementwise.hpp"

namespace manyview::fusion {

Pool::Pool(std::span<float> pooled, Compensation compensation)
    : pooled_(pooled), compensation_(compensation) {
  std::ranges::fill(pooled, 0.0F);
}

void Pool::add(float weight, float trust, std::span<const float> opinion) {
  total_weight_ += weight;
  const float u = weight * trust;
  counted_weight_ += u;
  if (u > 0) most_trust_ = std::max(most_trust_, trust);
  if (u > 0 && !pooled_.empty()) kernels::add_scaled(pooled_, u, opinion);
}

float Pool::gain() const {
  if (counted_weight_ <= 1e-12F) return 0;
  const float ratio = total_weight_ / counted_weight_;
  const float gamma = compensation_.exponent;
  return std::max(gamma == 0.5F ? std::sqrt(ratio) : std::pow(ratio, gamma), floor());
}

float Pool::floor() const {
  return compensation_.has_floor ? std::min(total_weight_, 1.0F) * most_trust_ / counted_weight_
                                 : 0;
}

void Pool::finish() {
  const float factor = gain();
  for (float& value : pooled_) value *= factor;
}

float Pool::by_weight(float trust, std::span<const float> opinion,
                      std::span<const float> gradient) const {
  const float factor = gain();
  if (factor == 0) return 0;
  const bool is_raised = factor == floor();
  const float by_total = is_raised && total_weight_ > 1 ? 0 : 1 / total_weight_;
  return factor * trust * kernels::dot(gradient, opinion) +
         kernels::dot(gradient, pooled_) * (is_raised ? 1 : compensation_.exponent) *
             (by_total - trust / counted_weight_);
}

}  // namespace manyview::fusion
