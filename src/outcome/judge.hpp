#pragma once

#include <functional>

#include "charts/scores.hpp"
#include "metrics/metric.hpp"
#include "outcome/outcome.hpp"

namespace manyview::outcome {

/// How one held-out answer fared.
struct Mark {
  std::size_t row = 0;
  std::size_t fold = 0;  ///< Counted on through the repeats.
  /// What the first score needs: the predicted number, or for a class 1 if it is right and else 0.
  double value = 0;
  double loss = 0;
  bool is_right = false;  ///< A number never is.
  double forecast = 0;    ///< A further number that only the model could give, for the judge's use.
};

/// The held-out answers of an evaluation, over the cohort's classes and views.
struct Answers {
  std::vector<Mark> marks{};
  Predictions predictions{};  ///< One for each of `marks`.
  /// The same rows' vacuity with `drowning_noise` in every view, if the judge wants it.
  std::vector<float> drowned_vacuity{};
  std::size_t first_repeat = 0;  ///< How many of them it gave.

  [[nodiscard]] Rows rows_at(Rows picked) const {
    for (std::size_t& at : picked) at = marks[at].row;
    return picked;
  }
};

/// In standard deviations of each column.
inline constexpr float drowning_noise = 4;

/// Scores the answers at some positions. It is never given none.
using Measure = std::function<metrics::Metrics(const Rows& picked)>;

/// What a report calls things.
struct Wording {
  std::string outcome;         ///< Such as "3 classes".
  std::string_view model;      ///< Such as "survival model".
  std::string_view explained;  ///< What a column's contribution moves.
  std::span<const charts::Term> scores;
  std::vector<std::string_view> headline;      ///< The scores beside the findings.
  std::vector<std::string_view> group_scores;  ///< Those in the table of groups.
  std::string_view mistakes;                   ///< The title of the table of the worst answers.
  Labels mistake_header;
  std::string_view fair_score{};  ///< The name of `Judge::fair_score`, if it is not the first.
};

/// Rows whose markers a heat map compares.
struct MarkerGroups {
  std::string phrase;  ///< Such as "each class".
  Labels names{};
  std::vector<Rows> rows{};
};

/// Scores answers against a cohort's known outcomes, and says and draws how they fared.
class Judge {
 public:
  explicit Judge(std::shared_ptr<const Target> target) : target_(std::move(target)) {}
  virtual ~Judge() = default;

  [[nodiscard]] const Target& target() const { return *target_; }
  [[nodiscard]] const dataset::EncodedLabels& strata() const { return target_->strata(); }
  /// Those of the cohort and of a saved model together.
  [[nodiscard]] virtual Labels classes() const { return {}; }
  /// Warns if these outcomes are unlike those that a saved `model` learnt.
  virtual void compare(const Calibration& /*model*/, const Run& /*run*/) const {}
  [[nodiscard]] virtual bool wants_drowned_vacuity() const { return false; }

  /// Fills in a `mark` that has its row. With no view, the answer is that of an average sample.
  virtual void grade(const Calibration& model, const Prediction& answer, Mark& mark) const = 0;

  /// Every score of the answers at `picked`, which is not empty.
  [[nodiscard]] virtual metrics::Metrics scores(const Answers& answers,
                                                const Rows& picked) const = 0;
  [[nodiscard]] virtual metrics::Metric first_score(std::span<const Mark> marks,
                                                    const Rows& picked) const = 0;
  /// One that rare outcomes cannot fool.
  [[nodiscard]] virtual metrics::Metric fair_score(const Answers& answers,
                                                   const Rows& picked) const {
    return first_score(answers.marks, picked);
  }
  /// Adds what only this outcome has. `score` gives a measure its intervals.
  virtual void add_details(Evaluation& /*evaluation*/, const Answers& /*answers*/,
                           const std::function<Scorecard(const Measure&)>& /*score*/) const {}

  /// Adds the true outcomes of `rows` to the table of their answers.
  virtual void add_truths(Result& table, const Rows& rows) const = 0;

  [[nodiscard]] virtual Wording wording() const = 0;
  /// How good the answers are, in plain words. The first two lead the report.
  [[nodiscard]] virtual std::vector<Finding> findings(const Evaluation& evaluation,
                                                      const Answers& answers) const = 0;
  /// Further tables for a terminal.
  [[nodiscard]] virtual std::vector<charts::Card> tables(const Evaluation& /*evaluation*/) const {
    return {};
  }
  /// The first two lead the page, and the first is the figure for a paper.
  [[nodiscard]] virtual std::vector<charts::Card> cards(const Evaluation& evaluation,
                                                        const Answers& answers) const = 0;
  [[nodiscard]] virtual MarkerGroups marker_groups(const Evaluation& evaluation,
                                                   const Answers& answers) const = 0;
  /// A sample's worst answer, under `Wording::mistake_header`. `right` is over its repeats.
  [[nodiscard]] virtual std::vector<charts::Cell> mistake(const Mark& mark,
                                                          const Prediction& answer,
                                                          metrics::Mean right) const = 0;

 private:
  std::shared_ptr<const Target> target_;
};

}  // namespace manyview::outcome
