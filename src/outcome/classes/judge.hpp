#pragma once

#include "metrics/class_metrics.hpp"
#include "outcome/judge.hpp"

namespace manyview::outcome {

[[nodiscard]] std::unique_ptr<Judge> judge_classes(std::shared_ptr<const Target> target);

[[nodiscard]] std::vector<Finding> class_findings(const Evaluation& evaluation);

/// The classes that a figure has room for: all, or else those with the lowest recall.
[[nodiscard]] Rows shown_classes(const Evaluation& evaluation, std::size_t most);
[[nodiscard]] charts::Card class_table(std::span<const Scorecard> classes);
[[nodiscard]] std::vector<charts::Card> class_cards(const Evaluation& evaluation,
                                                    std::span<const metrics::Answer> answers,
                                                    std::span<const float> drowned_vacuity);

}  // namespace manyview::outcome
