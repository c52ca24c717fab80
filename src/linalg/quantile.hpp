#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace manyview::linalg {

/// The value nearest to a fraction of the way through `values`, which is not empty.
[[nodiscard]] inline float quantile(std::vector<float> values, double fraction) {
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto at = values.begin() + std::lround(position);
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

/// Where the bulk of some anomaly scores lies, by measures that the outliers among them cannot
/// move.
struct UpperSpread {
  float median;
  float spread;  ///< From the median up to a quantile.
};

/// `least` keeps scores that are all alike from making an outlier of a slight difference.
[[nodiscard]] inline UpperSpread upper_spread(const std::vector<float>& scores, double fraction,
                                              float least, float most = INFINITY) {
  const float median = quantile(scores, 0.5);
  return {median, std::clamp(quantile(scores, fraction) - median, least, most)};
}

}  // namespace manyview::linalg
