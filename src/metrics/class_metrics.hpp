#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "metrics/metric.hpp"

namespace manyview::metrics {

/// What a model said of one labelled row that it was not trained on.
struct Answer {
  std::size_t truth = 0;
  std::size_t label = 0;
  std::span<const float> probabilities{};  ///< One for each class; 0 for one the model never saw.
  std::size_t set_size = 0;                ///< 0 when the model makes no prediction sets.
  bool covered = false;                    ///< Whether the set holds `truth`.
  bool has_label = true;  ///< Without one it is wrong, and in no cell of a `Confusion`.

  [[nodiscard]] bool right() const { return has_label && label == truth; }
  [[nodiscard]] float confidence() const { return probabilities[label]; }
  [[nodiscard]] double log_loss() const;
};

/// Counts by true class, then predicted class.
using Confusion = std::vector<std::vector<std::size_t>>;

struct ConfidenceBin {
  std::size_t rows = 0;
  double confidence = 0;  ///< The mean over its rows.
  double accuracy = 0;
};

// Each function below needs at least one answer.

[[nodiscard]] Confusion confusion(std::span<const Answer> answers);

/// The answers in ten equal bins of confidence, less the empty bins.
[[nodiscard]] std::vector<ConfidenceBin> reliability(std::span<const Answer> answers);

/// Accuracy and its kin. Means over classes leave out those for which a score is undefined.
[[nodiscard]] Metrics overall_metrics(std::span<const Answer> answers);

/// The mean over the classes of each one's AUROC against the rest.
[[nodiscard]] Metric mean_auroc(std::span<const Answer> answers);

/// "recall", "precision" and "set_coverage" for each class.
[[nodiscard]] std::vector<Metrics> class_metrics(std::span<const Answer> answers);

/// The chance that a positive outscores a negative, a tie counting half. Neither may be empty.
[[nodiscard]] double auroc(std::span<const float> positives, std::vector<float> negatives);

}  // namespace manyview::metrics
