#pragma once

#include "experts/problem.hpp"
#include "experts/tree_grower.hpp"

namespace manyview::experts {

struct Boosting {
  std::size_t rounds = 0;
  /// It goes on past `rounds` while the loss of the watched rows falls.
  std::size_t most_rounds = 0;
  std::size_t leaves = 0;
  float rate = 0;
  /// Added to the curvature of each leaf, so that a small one takes a short step.
  float ridge = 0.1F;
};

/// Gradient boosting with Newton steps, for any target. Row i of `data` is `sample.rows[i]`.
/// Rows of weight 0 are only watched.
///
/// One tree serves all outputs: its splits come from a sketch of the gradient (Iosipoi and
/// Vakhrushev, "SketchBoost", NeurIPS 2022), so that many classes cost little more than few.
[[nodiscard]] Trees boost(const BinnedRows& data, const WeightedRows& sample, const Target& target,
                          Boosting settings, Random random, nn::Share share);

}  // namespace manyview::experts
