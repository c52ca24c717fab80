#pragma once

#include <functional>
#include <memory>

#include "manyview/evaluate.hpp"
#include "validation/illustrations.hpp"
#include "validation/splits.hpp"

namespace manyview::validation {

/// The evaluation of any outcome, with all that a report needs. Only classes fill `classes`,
/// `confusion` and `predictions`.
struct Study : ClassifierEvaluation {
  std::shared_ptr<const Judge> judge{};
  Design design = Design::folds;
  std::vector<Answer> answers{};  ///< In the order of `held_out`.
  Illustrations illustrations{};

  [[nodiscard]] Task task() const { return judge->task(); }
  /// The positions of the first repeat's answers.
  [[nodiscard]] Rows first_repeat() const;
  /// Of a measurement or survival.
  [[nodiscard]] OutcomeEvaluation of_outcome() const;
};

/// Takes the rows that have a view.
using MakeJudge = std::function<std::unique_ptr<Judge>(const Rows&)>;

struct Cohort {
  const Views& views;
  const Labels& groups;
  std::size_t outcomes;  ///< How many were given.
  MakeJudge make_judge;
};

/// `outcomes` must outlive the result.
template <class Outcomes, class Subject>
[[nodiscard]] Cohort cohort_of(const Views& views, const Outcomes& outcomes, const Subject& subject,
                               const Labels& groups) {
  return {views, groups, outcomes.size(),
          [&outcomes, subject](const Rows& usable) { return judge_of(outcomes, usable, subject); }};
}

enum class Illustrate : bool { no, yes };

/// A study's trainings are numbered jobs, which other processes can do: one for each fold, one for
/// each fold without each view, and one for each permutation.
struct JobResult {
  std::string model{};            ///< Of a fold.
  std::optional<double> score{};  ///< Of a permutation.
  std::vector<std::string> warnings{};
  std::string refusal{};  ///< Why there is no model.
};

/// Gives what `run_job` gave for one of so many jobs. They are asked for in rising order.
using FetchJob = std::function<JobResult(std::size_t job, std::size_t jobs)>;

[[nodiscard]] JobResult run_job(const Cohort& cohort, const EvaluationOptions& options,
                                const Run& run, std::size_t job);

/// Without `fetch`, it does the jobs itself. The result is the same.
[[nodiscard]] Study study(const Cohort& cohort, const EvaluationOptions& options, const Run& run,
                          Illustrate illustrate = Illustrate::no, const FetchJob& fetch = {});

/// What `manyview evaluate --json` prints.
[[nodiscard]] std::string json_of(const Study& study);

}  // namespace manyview::validation
