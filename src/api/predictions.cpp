#include <algorithm>

#include "base/messages.hpp"
#include "manyview/classifier.hpp"

namespace manyview {

Predictions::Predictions(std::size_t rows, std::size_t classes, std::size_t views)
    : classes_(classes),
      views_(views),
      rows_(rows),
      probabilities_(rows * classes),
      in_set_(rows * classes),
      trust_(rows * views) {}

Prediction Predictions::operator[](std::size_t row) const {
  if (row >= size()) refuse("{} predictions have none at index {}", size(), row);
  const Scalars& scalars = rows_[row];
  return {.label = scalars.label,
          .confidence = scalars.confidence,
          .vacuity = scalars.vacuity,
          .dissonance = scalars.dissonance,
          .conflict = scalars.conflict,
          .probabilities = std::span(probabilities_).subspan(row * classes_, classes_),
          .in_set = std::span(in_set_).subspan(row * classes_, classes_),
          .trust = std::span(trust_).subspan(row * views_, views_)};
}

void Predictions::set(std::size_t row, const Prediction& prediction) {
  if (row >= size() || prediction.probabilities.size() != classes_ ||
      prediction.in_set.size() != classes_ || prediction.trust.size() != views_) {
    refuse("a prediction does not fit at index {} of {} rows, {} classes and {} views", row, size(),
           classes_, views_);
  }
  rows_[row] = {prediction.label, prediction.confidence, prediction.vacuity, prediction.dissonance,
                prediction.conflict};
  std::ranges::copy(prediction.probabilities, probabilities_.data() + row * classes_);
  std::ranges::copy(prediction.in_set, in_set_.data() + row * classes_);
  std::ranges::copy(prediction.trust, trust_.data() + row * views_);
}

}  // namespace manyview
