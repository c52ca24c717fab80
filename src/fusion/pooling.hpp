#pragma once

#include <span>

namespace manyview::fusion {

/// How a pool makes up for missing experts.
struct Compensation {
  float exponent = 0.5F;  ///< γ
  /// Whether the weights that count are raised, if need be, to the highest trust among the experts.
  /// Each expert is calibrated alone, so with less the answer is pulled towards the mean.
  bool has_floor = false;
};

/// The weighted pool of the experts' opinions on one row. With uₑ = weightₑ · trustₑ,
///
///     pooled = (Σ weightₑ / Σ uₑ)^γ · Σₑ uₑ · opinionₑ
///
/// The compensation γ gives back what left with the missing experts. It would be 1 for experts that
/// repeat each other, and 0 for ones that add up. Training, prediction and explanation all pool
/// here.
class Pool {
 public:
  /// Starts `pooled` at 0. It may be empty, for a caller that needs only the derivatives.
  Pool(std::span<float> pooled, Compensation compensation);

  /// Call it for every expert. `opinion` is not read when the expert has no trust or no weight.
  void add(float weight, float trust, std::span<const float> opinion);

  /// Completes `pooled`.
  void finish();

  /// The derivative of the pooled opinion by one expert's.
  [[nodiscard]] float by_opinion(float weight, float trust) const {
    return gain() * weight * trust;
  }

  /// The derivative of a loss by one expert's weight, from its `gradient` by the finished pool.
  [[nodiscard]] float by_weight(float trust, std::span<const float> opinion,
                                std::span<const float> gradient) const;

 private:
  [[nodiscard]] float gain() const;
  [[nodiscard]] float floor() const;

  std::span<float> pooled_;
  Compensation compensation_;
  float most_trust_ = 0;
  float total_weight_ = 0;
  float counted_weight_ = 0;
};

}  // namespace manyview::fusion
