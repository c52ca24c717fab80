#pragma once

#include "validation/illustrations.hpp"
#include "validation/splits.hpp"

namespace manyview::validation {

/// An evaluation without its report, and all that the report needs.
struct Study {
  Evaluation evaluation{};
  std::unique_ptr<const Judge> judge{};
  Design design = Design::folds;
  Answers answers{};
  Illustrations illustrations{};
};

/// Cross-validates models with these options, or scores the `saved` one if there is one.
[[nodiscard]] Study study(const Cohort& cohort, const TrainOptions& model,
                          const supervised::Model* saved, const EvaluationOptions& options,
                          const Run& run);

/// A study's trainings are numbered jobs, which other processes can do: one for each fold, one for
/// each fold without each view, with the baseline alone or with a linear model, and one for each
/// permutation.
[[nodiscard]] std::string run_job(const Cohort& cohort, const TrainOptions& model,
                                  const EvaluationOptions& options, const Run& run,
                                  std::size_t job);

}  // namespace manyview::validation
