#pragma once

#include <cmath>
#include <cstddef>

namespace manyview::fusion {

/// The likelihood-ratio test of held-out answers against the prior, one-sided at 1%: `gain` is the
/// rise in log-likelihood, which is z² / 2. The best of several `tries` needs Bonferroni's ln more.
[[nodiscard]] inline bool beats_chance(double gain, std::size_t tries = 1) {
  return gain > 2.7 + std::log(static_cast<double>(tries));
}

}  // namespace manyview::fusion
