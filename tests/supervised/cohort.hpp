#pragma once

#include <functional>

#include "manyview/classifier.hpp"
#include "support/planted.hpp"

namespace manyview::testing {

/// Two views that each tell the three classes apart about 8 times in 10, and one of noise.
inline Views cohort(std::size_t rows, std::uint64_t seed) {
  return {planted_view("left", rows, 12, 1.8F, Random(seed).fork(0)),
          planted_view("right", rows, 20, 1.8F, Random(seed).fork(1)),
          planted_view("junk", rows, 30, 0, Random(seed).fork(2))};
}

/// The mean of `measure(prediction, true class)` over rows that were planted in order.
inline double mean_of(const Predictions& predictions,
                      const std::function<double(const Prediction&, std::size_t)>& measure) {
  double sum = 0;
  for (std::size_t i = 0; i < predictions.size(); ++i) sum += measure(predictions[i], i % 3);
  return sum / static_cast<double>(predictions.size());
}

inline double accuracy(const Predictions& predictions) {
  return mean_of(predictions, [](const Prediction& p, std::size_t k) { return p.label == k; });
}

}  // namespace manyview::testing
