#pragma once

#include <memory>
#include <span>
#include <variant>

#include "base/rows.hpp"
#include "dataset/labels.hpp"
#include "manyview/explain.hpp"
#include "validation/answer.hpp"

// Validation knows an outcome only through these two interfaces.
namespace manyview::validation {

enum class Task { classify, regress, survival };

/// Some rows of the cohort, and their views.
struct Part {
  Views views;
  Rows rows;
};

/// A trained model, with the outcomes that it is tested against.
class Tested {
 public:
  virtual ~Tested() = default;

  [[nodiscard]] virtual std::vector<Answer> answers(const Part& part, double coverage,
                                                    const Run& run) const = 0;
  /// The `Guess::value` of each row. One with no view is wrong, or gets the average outcome.
  [[nodiscard]] virtual std::vector<double> guesses(const Part& part, const Run& run) const = 0;

  [[nodiscard]] virtual Explanation explain(const Part& part, const ExplainOptions& options,
                                            const Run& run) const = 0;
  [[nodiscard]] virtual const std::vector<ViewSchema>& views() const = 0;
  [[nodiscard]] virtual const ClassifierSummary& summary() const = 0;
  /// As its file would hold it.
  [[nodiscard]] virtual std::string bytes() const = 0;
};

/// The known outcomes of a cohort, how to learn them, and how to score answers to them.
class Judge {
 public:
  virtual ~Judge() = default;

  [[nodiscard]] virtual Task task() const = 0;
  /// Groups of like outcomes. A row whose outcome is unknown has none.
  [[nodiscard]] virtual const dataset::EncodedLabels& strata() const = 0;
  /// The same, with each row given the outcome of its source.
  [[nodiscard]] virtual std::unique_ptr<Judge> shuffled(const Rows& sources) const = 0;

  /// Each repeat has a seed of its own. A judge of a saved model returns that.
  [[nodiscard]] virtual std::unique_ptr<Tested> train(const Part& part, const Labels& groups,
                                                      std::size_t repeat, const Run& run) const = 0;
  /// What `train` gave for `part` in another process, from its `bytes`.
  [[nodiscard]] virtual std::unique_ptr<Tested> restore(const Part& part,
                                                        std::string_view bytes) const = 0;
  [[nodiscard]] virtual bool has_saved_model() const = 0;
  [[nodiscard]] virtual std::uint64_t seed() const = 0;

  /// Every score of the answers at `picked`, which is not empty.
  [[nodiscard]] virtual metrics::Metrics scores(std::span<const Answer> answers,
                                                const Rows& picked) const = 0;
  /// The first of those: accuracy, R² or concordance.
  [[nodiscard]] virtual metrics::Metric first_score(std::span<const Guess> guesses,
                                                    const Rows& picked) const = 0;
  /// The one that rare classes cannot fool: AUROC, R² or concordance.
  [[nodiscard]] virtual metrics::Metric fair_score(std::span<const Answer> answers,
                                                   const Rows& picked) const = 0;

  /// Of a measurement or survival: how far each row's outcome lies above what is usual.
  [[nodiscard]] virtual std::span<const float> residuals() const { return {}; }
  /// The same outcomes as they were given. A measurement is a `time`.
  [[nodiscard]] virtual std::span<const FollowUp> outcomes() const { return {}; }
};

/// The options of the models to train, or one that is trained already.
template <class Options, class Model>
using Subject = std::variant<Options, Model>;

/// `usable` are the rows that have a view. Refuses outcomes that cannot be scored.
[[nodiscard]] std::unique_ptr<Judge> judge_of(const Labels& labels, const Rows& usable,
                                              Subject<ClassifierOptions, Classifier> subject);
[[nodiscard]] std::unique_ptr<Judge> judge_of(std::span<const double> values, const Rows& usable,
                                              Subject<OutcomeOptions, Regressor> subject);
[[nodiscard]] std::unique_ptr<Judge> judge_of(std::span<const FollowUp> follow_ups,
                                              const Rows& usable,
                                              Subject<OutcomeOptions, SurvivalModel> subject);

/// What the class metrics read of the answers at `picked`.
[[nodiscard]] std::vector<metrics::Answer> of_classes(std::span<const Answer> answers,
                                                      const Rows& picked);

/// "recall", "precision" and "set_coverage" of the first class, then of the second, and so on.
[[nodiscard]] metrics::Metrics scores_by_class(std::span<const Answer> answers, const Rows& picked);

/// `picked` by their value, lowest first, in `count` parts of about equal size.
[[nodiscard]] std::vector<Rows> quantile_groups(std::span<const Answer> answers, Rows picked,
                                                std::size_t count);

/// Of some answers: the mean predicted survival to the median follow-up, and Kaplan and Meier's.
[[nodiscard]] std::pair<double, double> predicted_and_observed(std::span<const Answer> answers,
                                                               const Rows& picked,
                                                               std::span<const FollowUp> outcomes,
                                                               double horizon);

/// The median of the times that are known.
[[nodiscard]] double median_follow_up(std::span<const FollowUp> outcomes);

}  // namespace manyview::validation
