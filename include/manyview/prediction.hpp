#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "manyview/view.hpp"

namespace manyview {

/// The answer for one sample. Its spans point into the `Predictions` or `Predictor` that gave it.
/// A sample with no view at all has no label, value or risk.
struct Prediction {
  /// Of a class: near 1 when there is little evidence. Of a number: the share of the model's weight
  /// that is missing or distrusted.
  float vacuity = 1;
  float conflict = 0;  ///< Near 1 when trusted views disagree, or seem to be of different samples.
  std::span<const float> trust{};  ///< One for each of the model's views, from 0 to 1.

  // Of a class.
  std::optional<std::size_t> label{};      ///< A position in `classes()`.
  float confidence = 0;                    ///< The probability of `label`.
  float dissonance = 0;                    ///< Near 1 when the evidence is split between classes.
  std::span<const float> probabilities{};  ///< One for each class.
  std::span<const std::uint8_t> in_set{};  ///< One for each class: 1 in the prediction set.

  // Of a measurement. The interval holds the true value at the rate `PredictOptions::coverage`.
  double value = NAN;
  double lower = NAN;
  double upper = NAN;

  // Of survival.
  double risk = NAN;  ///< The log of its hazard over an average sample's: higher is sooner.
  std::optional<double> median_time{};  ///< Empty when it lies past the follow-up.
};

/// The answers for many samples.
class Predictions {
 public:
  Predictions() = default;
  Predictions(std::size_t rows, Labels classes, Labels views);

  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] Prediction operator[](std::size_t row) const;
  /// What each answer's `probabilities` and `trust` are of.
  [[nodiscard]] const Labels& classes() const { return classes_; }
  [[nodiscard]] const Labels& views() const { return views_; }

  void resize(std::size_t rows);
  /// Stores a copy of `prediction`. Different rows may be set from different threads.
  void set(std::size_t row, const Prediction& prediction);

 private:
  Labels classes_;
  Labels views_;
  std::vector<Prediction> rows_;  // whose spans lie in the lists below
  std::vector<float> probabilities_;
  std::vector<std::uint8_t> in_set_;
  std::vector<float> trust_;
};

}  // namespace manyview
