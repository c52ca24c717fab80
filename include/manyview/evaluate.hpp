#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "manyview/classifier.hpp"
#include "manyview/clusterer.hpp"
#include "manyview/explain.hpp"
#include "manyview/outcomes.hpp"
#include "manyview/report.hpp"
#include "manyview/supervised.hpp"

namespace manyview {

/// Row numbers, from 0.
struct Split {
  std::vector<std::size_t> train{};
  std::vector<std::size_t> test{};
};

/// The model's own seed also draws the folds and the noise.
struct EvaluationOptions {
  std::size_t folds = 5;
  std::size_t repeats = 3;       ///< Of the whole cross-validation, or of the clustering.
  double coverage = 0.9;         ///< How often the prediction set should hold the true class.
  std::size_t permutations = 0;  ///< How often to repeat it with shuffled outcomes, for a p-value.
  bool retrain = false;          ///< Also trains without each view, for that view's "gain".
  std::vector<Split> splits{};   ///< In place of `folds` and `repeats`.
  bool charts = false;           ///< Whether the report gets its `cards`, which take some time.
  bool show_ids = false;         ///< Whether those show single samples, with their outcomes.
  /// To train elsewhere: gives what `evaluation_job` gave for one of so many jobs. They are asked
  /// for in rising order, and the result is the same.
  std::function<std::string(std::size_t job, std::size_t jobs)> fetch_job{};
  /// Also trains on these views alone, to measure what the others add.
  std::vector<std::string> baseline{};
};

struct Score {
  std::string name{};
  std::optional<double> value{};   ///< Shares run from 0 to 1.
  std::optional<double> spread{};  ///< The standard deviation between folds, or between runs.
  std::string why_undefined{};     ///< In plain words, for when `value` is empty.
  std::optional<double> lower{};   ///< With `upper`, a 95% interval. A clustering has none.
  std::optional<double> upper{};
  std::string title{};    ///< What a reader calls it. Without one it stays out of the report.
  std::string meaning{};  ///< In a few words.
  bool is_share = true;   ///< Whether it is shown in percent.
};

/// The scores of one thing: the whole model, a class, a view or a representation.
struct Scorecard {
  std::string name{};
  std::size_t rows = 0;  ///< The samples that it covers.
  std::vector<Score> scores{};

  /// Refuses a name that is not here.
  [[nodiscard]] const Score& operator[](std::string_view score) const;
};

struct Verdicts {
  bool beats_chance = false;
  std::optional<std::string> best_view{};  ///< Alone. Empty unless the model beats chance.
  std::optional<double> p_value{};         ///< From the permutations, if there were any.
};

/// Simpler models on the same folds. Both cards cover the samples that have one of the `views`.
struct Baseline {
  std::vector<std::string> views{};
  Scorecard scores{};
  Scorecard
      gain{};  ///< Of the whole model over these, paired. Positive is better, also for an error.
};

/// Whose answer a held-out one is. All three count from 0.
struct HeldOut {
  std::size_t row = 0;
  std::size_t repeat = 0;
  std::size_t fold = 0;
};

/// Every score comes from rows that the model was not trained on.
struct Evaluation {
  std::string task{};
  EvaluationOptions options{};  ///< As used: few groups or rows make fewer folds.
  std::size_t groups = 0;       ///< The independent units: groups if given, else rows.
  Scorecard overall{};
  std::vector<Scorecard> classes{};  ///< If the task has classes, and so is `confusion`.
  std::vector<Scorecard> views{};    ///< The first score with each view alone, missing or damaged.
  /// Counts by true class, then predicted class, summed over the repeats.
  std::vector<std::vector<std::size_t>> confusion{};
  std::vector<std::string> warnings{};
  Verdicts verdicts{};
  std::vector<Scorecard> per_group{};  ///< When the groups are few and large, such as sites.
  std::vector<HeldOut> held_out{};
  Predictions predictions{};  ///< One for each of `held_out`.
  Result table{};             ///< The same beside their truths, as `--predictions` writes them.
  Report report{};
  std::optional<Baseline> baseline{};  ///< Of the views of the option `baseline` alone.
  std::optional<Baseline> linear{};    ///< Beside it: one penalised linear model of all columns.
  /// The dozen clearest of each view among the columns that pass a false discovery rate of 0.1.
  std::vector<ColumnContribution> markers{};
};

/// Each scorecard holds "stability", and the agreement with the labels when there are some.
struct ClustererEvaluation {
  std::vector<std::size_t> clusters{};       ///< How many each run made.
  Scorecard overall{};                       ///< The clusterer's own answer.
  std::vector<Scorecard> representations{};  ///< Plain k-means on "z", "h" and "s".
  std::vector<Scorecard> views{};            ///< The clusterer's answer from each view alone.
  std::vector<std::string> warnings{};
  /// The first run's clusters, each with its "share" of the rows, its mean "confidence", and its
  /// "recovery": how well it is found again in a resample of the rows.
  std::vector<Scorecard> per_cluster{};
  /// Whether the rows group no more than noise does. The preset `paper` does not test it.
  std::optional<bool> single_cloud{};
  Report report{};
};

/// Repeated stratified cross-validation, with everything fitted inside the fold. Each fold follows
/// the recipe that training on the whole cohort would.
///
/// Rows that share a group stay on one side of every split. Unlabelled rows are only trained on.
[[nodiscard]] Evaluation evaluate(const Cohort& cohort, const TrainOptions& model = {},
                                  const EvaluationOptions& options = {}, const Run& run = {});
[[nodiscard]] inline Evaluation evaluate_classifier(const Views& views, const Labels& labels,
                                                    const TrainOptions& model = {},
                                                    const EvaluationOptions& options = {},
                                                    const Run& run = {},
                                                    const Labels& groups = {}) {
  return evaluate({views, {.task = "classify", .labels = labels, .groups = groups}, run}, model,
                  options, run);
}

/// One of the numbered trainings of that call, as bytes for `EvaluationOptions::fetch_job`.
[[nodiscard]] std::string evaluation_job(const Cohort& cohort, const TrainOptions& model,
                                         const EvaluationOptions& options, const Run& run,
                                         std::size_t job);

/// Scores a trained model on a new cohort. It takes no folds, splits, order or retraining.
[[nodiscard]] Evaluation evaluate(const SupervisedModel& model, const Cohort& cohort,
                                  const EvaluationOptions& options = {}, const Run& run = {});
[[nodiscard]] inline Evaluation evaluate(const SupervisedModel& model, const Views& views,
                                         const Labels& labels,
                                         const EvaluationOptions& options = {}, const Run& run = {},
                                         const Labels& groups = {}) {
  const std::string task(model.task().name);
  return evaluate(model,
                  {views, {.task = task, .labels = labels, .groups = groups, .is_new = true}, run},
                  options, run);
}

/// Clusters the rows `options.repeats` times, each from another seed, and as often a random four
/// fifths of them. Any labels score the result, and count the clusters when `model` does not.
[[nodiscard]] ClustererEvaluation evaluate_clusterer(const Cohort& cohort,
                                                     const ClustererOptions& model = {},
                                                     const EvaluationOptions& options = {},
                                                     const Run& run = {});
[[nodiscard]] inline ClustererEvaluation evaluate_clusterer(const Views& views,
                                                            const Labels& labels,
                                                            const ClustererOptions& model = {},
                                                            const EvaluationOptions& options = {},
                                                            const Run& run = {}) {
  return evaluate_clusterer({views, {.labels = labels}, run}, model, options, run);
}

/// What `manyview evaluate --json` prints.
[[nodiscard]] std::string to_json(const Evaluation& evaluation);
[[nodiscard]] std::string to_json(const ClustererEvaluation& evaluation);

}  // namespace manyview
