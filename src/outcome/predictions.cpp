#include <algorithm>

#include "base/messages.hpp"
#include "manyview/prediction.hpp"

namespace manyview {

Predictions::Predictions(std::size_t rows, Labels classes, Labels views)
    : classes_(std::move(classes)), views_(std::move(views)) {
  resize(rows);
}

void Predictions::resize(std::size_t rows) {
  rows_.resize(rows);
  probabilities_.resize(rows * classes_.size());
  in_set_.resize(rows * classes_.size());
  trust_.resize(rows * views_.size());
}

Prediction Predictions::operator[](std::size_t row) const {
  if (row >= size()) refuse("{} predictions have none at index {}", size(), row);
  Prediction answer = rows_[row];
  answer.probabilities = std::span(probabilities_).subspan(row * classes_.size(), classes_.size());
  answer.in_set = std::span(in_set_).subspan(row * classes_.size(), classes_.size());
  answer.trust = std::span(trust_).subspan(row * views_.size(), views_.size());
  return answer;
}

void Predictions::set(std::size_t row, const Prediction& prediction) {
  if (row >= size() || prediction.probabilities.size() != classes_.size() ||
      prediction.in_set.size() != classes_.size() || prediction.trust.size() != views_.size()) {
    refuse("a prediction does not fit at index {} of {} rows, {} classes and {} views", row, size(),
           classes_.size(), views_.size());
  }
  rows_[row] = prediction;
  std::ranges::copy(prediction.probabilities, probabilities_.data() + row * classes_.size());
  std::ranges::copy(prediction.in_set, in_set_.data() + row * classes_.size());
  std::ranges::copy(prediction.trust, trust_.data() + row * views_.size());
}

}  // namespace manyview
