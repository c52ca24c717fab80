#include "metrics/class_metrics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace manyview::metrics {
namespace {

struct ClassCounts {
  double rows = 0;
  double predicted = 0;
  double right = 0;
  Mean covered;
};

constexpr std::string_view no_sets = "the paper preset makes no prediction sets";

std::size_t class_count(std::span<const Answer> answers) {
  return answers.front().probabilities.size();
}

std::vector<ClassCounts> count_classes(std::span<const Answer> answers) {
  std::vector<ClassCounts> classes(class_count(answers));
  for (const Answer& answer : answers) {
    ++classes[answer.truth].rows;
    if (answer.has_label) ++classes[answer.label].predicted;
    classes[answer.truth].right += answer.right();
    if (answer.set_size > 0) classes[answer.truth].covered.add(answer.covered);
  }
  return classes;
}

// A mean over K classes of n₁, n₂, … rows is as steady as one share of K² / Σ 1/nₖ trials.
Metric over_classes(Metric metric, std::span<const Answer> answers) {
  Mean rarity;
  for (const ClassCounts& counts : count_classes(answers)) {
    if (counts.rows > 0) rarity.add(1 / counts.rows);
  }
  metric.trials = rarity.count * rarity.count / rarity.sum;
  return metric;
}

Metric calibration_error(std::span<const Answer> answers) {
  Mean gap;
  for (const ConfidenceBin& bin : reliability(answers)) {
    gap.add(std::abs(bin.confidence - bin.accuracy), static_cast<double>(bin.rows));
  }
  return gap.as("calibration_error");
}

}  // namespace

// The floor is scikit-learn's, so that one impossible answer does not make the mean infinite.
double Answer::log_loss() const {
  return -std::log(std::max<double>(probabilities[truth], std::numeric_limits<float>::epsilon()));
}

Metric mean_auroc(std::span<const Answer> answers) {
  Mean mean;
  for (std::size_t label = 0; label < class_count(answers); ++label) {
    std::vector<float> inside;
    std::vector<float> outside;
    for (const Answer& answer : answers) {
      (answer.truth == label ? inside : outside).push_back(answer.probabilities[label]);
    }
    if (!inside.empty() && !outside.empty()) mean.add(auroc(inside, std::move(outside)));
  }
  return over_classes(mean.as("auroc", "all rows are of one class"), answers);
}

Confusion confusion(std::span<const Answer> answers) {
  Confusion counts(class_count(answers), std::vector<std::size_t>(class_count(answers)));
  for (const Answer& answer : answers) {
    if (answer.has_label) ++counts[answer.truth][answer.label];
  }
  return counts;
}

std::vector<ConfidenceBin> reliability(std::span<const Answer> answers) {
  std::vector<ConfidenceBin> bins(10);
  for (const Answer& answer : answers) {
    ConfidenceBin& bin = bins[std::min(static_cast<int>(10 * answer.confidence()), 9)];
    ++bin.rows;
    bin.confidence += answer.confidence();
    bin.accuracy += answer.right();
  }
  std::erase_if(bins, [](const ConfidenceBin& bin) { return bin.rows == 0; });
  for (ConfidenceBin& bin : bins) {
    bin.confidence /= static_cast<double>(bin.rows);
    bin.accuracy /= static_cast<double>(bin.rows);
  }
  return bins;
}

Metrics overall_metrics(std::span<const Answer> answers) {
  Mean accuracy, log_loss, coverage, set_size;
  for (const Answer& answer : answers) {
    accuracy.add(answer.right());
    log_loss.add(answer.log_loss());
    if (answer.set_size == 0) continue;
    coverage.add(answer.covered);
    set_size.add(static_cast<double>(answer.set_size));
  }
  Mean recall, f1;
  double largest_class = 0;
  for (const auto& [rows, predicted, right, covered] : count_classes(answers)) {
    if (rows > 0) recall.add(right / rows);
    if (rows + predicted > 0) f1.add(2 * right / (rows + predicted));
    largest_class = std::max(largest_class, rows);
  }
  return {
      accuracy.as_share("accuracy"),
      share("baseline_accuracy", largest_class, static_cast<double>(answers.size()), {}),
      over_classes(recall.as("balanced_accuracy"), answers),
      over_classes(f1.as("macro_f1"), answers),
      mean_auroc(answers),
      log_loss.as("log_loss"),
      calibration_error(answers),
      coverage.as_share("set_coverage", no_sets),
      set_size.as("set_size", no_sets),
  };
}

std::vector<Metrics> class_metrics(std::span<const Answer> answers) {
  std::vector<Metrics> metrics;
  for (const auto& [rows, predicted, right, covered] : count_classes(answers)) {
    constexpr std::string_view no_rows = "no row is of this class";
    metrics.push_back({share("recall", right, rows, no_rows),
                       share("precision", right, predicted, "the class was never predicted"),
                       covered.as_share("set_coverage", rows > 0 ? no_sets : no_rows)});
  }
  return metrics;
}

double auroc(std::span<const float> positives, std::vector<float> negatives) {
  std::ranges::sort(negatives);
  double wins = 0;
  for (const float score : positives) {
    const auto ties = std::ranges::equal_range(negatives, score);
    wins += static_cast<double>(ties.begin() - negatives.begin()) + 0.5 * ties.size();
  }
  return wins / static_cast<double>(positives.size() * negatives.size());
}

}  // namespace manyview::metrics
