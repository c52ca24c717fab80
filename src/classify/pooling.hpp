#pragma once

#include <span>
#include <vector>

#include "kernels/block.hpp"

// The weighted pool of opinions. With uₑ = weightₑ · trustₑ,
//
//     ln p = ln prior + √(Σ weightₑ / Σ uₑ) · Σₑ uₑ · opinionₑ + constant
//
// The root gives back some of the confidence that left with the missing experts.
namespace manyview::classify {

inline constexpr float opinion_floor = 0.02F;

/// Turns each row of evidence into an opinion, ln(0.98 p / prior + 0.02) with p = α / S.
/// The floor keeps one sure expert from vetoing a class.
void to_opinions(ConstBlock evidence, std::span<const float> prior, Block opinions);

/// The factor √(Σ weight / Σ u), or 0 when nothing counts.
[[nodiscard]] float pool_gain(float total_weight, float counted_weight);

/// Turns logarithms of unnormalised probabilities into probabilities.
void softmax(std::span<float> scores);

/// What the experts said of rows that they were not trained on.
struct Ballots {
  std::vector<int> labels;
  std::vector<float> importance;  ///< Of each row in the loss.
  std::vector<Buffer> opinions;   ///< For each expert: a row for each row, a column for each class.
  Buffer trust;                   ///< A row for each expert, a column for each row.
  std::vector<float> prior;
};

/// The pooled probabilities, a row for each ballot.
[[nodiscard]] Buffer pool(const Ballots& ballots, std::span<const float> weights);

/// The weighted mean log loss of the pool, and its gradient by the weights.
double pool_loss(const Ballots& ballots, std::span<const float> weights,
                 std::span<float> gradient = {});

/// Minimises `pool_loss` over the weights of the `voting` experts; the others get 0.
[[nodiscard]] std::vector<float> fit_weights(const Ballots& ballots,
                                             const std::vector<bool>& voting);

}  // namespace manyview::classify
