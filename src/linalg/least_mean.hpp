#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "linalg/microaggregation.hpp"

namespace manyview::linalg {

/// Stands in for the least of some numbers, which would be one sample's value.
class LeastMean {
 public:
  /// Skips NaN.
  void add(float x) {
    if (!(x < least_.back())) return;
    least_.back() = x;
    std::ranges::sort(least_);
  }

  /// The mean of the five least, or NaN if there were fewer.
  [[nodiscard]] float mean() const {
    double sum = 0;
    for (const float x : least_) sum += x;
    return std::isinf(sum) ? NAN : static_cast<float>(sum / least_averaged);
  }

 private:
  std::array<float, least_averaged> least_{INFINITY, INFINITY, INFINITY, INFINITY, INFINITY};
};

}  // namespace manyview::linalg
