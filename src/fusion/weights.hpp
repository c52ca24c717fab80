#pragma once

#include <span>
#include <vector>

#include "base/rows.hpp"
#include "experts/target.hpp"
#include "fusion/pooling.hpp"

namespace manyview::fusion {

/// What experts said of rows that they were not trained on.
struct OutOfFold {
  const experts::Target& target;
  Rows rows{};                                  ///< A row may come several times.
  std::vector<float> importance{};              ///< Of each in the loss.
  std::vector<ConstBlock> opinions{};           ///< For each expert, a row for each of `rows`.
  std::vector<std::span<const float>> trust{};  ///< The same.
  Compensation compensation{};

  /// How many rows of equal importance would tell as much: Kish's (Σ w)² / Σ w².
  [[nodiscard]] double effective_rows() const;

  /// The mean loss of the pool by importance, and its gradient by the weights.
  double loss(std::span<const float> weights, std::span<float> gradient = {}) const;
};

/// Minimises the loss over the weights of the `voting` experts; the others get 0.
[[nodiscard]] std::vector<float> fit_weights(const OutOfFold& predictions,
                                             const std::vector<bool>& voting);

/// The compensation with the least loss, which only rows that lack some experts can tell.
[[nodiscard]] Compensation fit_compensation(OutOfFold predictions, std::span<const float> weights);

}  // namespace manyview::fusion
