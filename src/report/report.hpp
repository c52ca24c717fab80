#pragma once

#include "validation/study.hpp"

namespace manyview::report {

/// With `show_ids`, the table of mistakes names its samples by `ids`, or else by their numbers.
[[nodiscard]] Report report_of(const validation::Study& study, const Labels& ids);
[[nodiscard]] Report report_of(const ClustererEvaluation& evaluation,
                               const validation::Illustrations& drawn, bool has_charts);

/// Gives the scores of a clustering their titles.
void name_scores(ClustererEvaluation& evaluation);

[[nodiscard]] std::vector<Finding> findings(const validation::Study& study);
/// The data and the design in one line.
[[nodiscard]] std::string protocol(const validation::Study& study);

}  // namespace manyview::report
