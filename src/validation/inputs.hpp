#pragma once

#include "dataset/labels.hpp"
#include "dataset/schema.hpp"
#include "features/related_rows.hpp"
#include "manyview/evaluate.hpp"
#include "validation/trainings.hpp"

namespace manyview::validation {

/// Checks all rows before any is split off, so that an error gives the caller's own row number.
[[nodiscard]] dataset::TrainingData check_call(const Views& views, const EvaluationOptions& options,
                                               Trainings& trainings);

/// The same groups, merged where they hold related rows.
[[nodiscard]] Labels with_related_grouped(const dataset::TrainingData& data,
                                          const dataset::EncodedLabels& strata,
                                          features::Kinship kinship, const Labels& groups,
                                          Trainings& trainings);

/// Warns when neighbouring rows are near copies, as in a recording. Random folds flatter those.
void warn_of_sequence(const dataset::TrainingData& data, const dataset::EncodedLabels& strata,
                      Trainings& trainings);

}  // namespace manyview::validation
