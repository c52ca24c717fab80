#pragma once

#include "validation/illustrations.hpp"

// The cards that do not depend on the outcome.
namespace manyview::report {

using namespace charts;

[[nodiscard]] Card noise_figure(const Evaluation& evaluation);
[[nodiscard]] Card training_figure(std::span<const TrainingCurve> curves);
[[nodiscard]] Card map_figure(const validation::Map& map, std::string title);
[[nodiscard]] Card count_figure(std::span<const ClusterCountScore> scores, std::size_t chosen);

[[nodiscard]] Card class_drivers(const Explanation& explanation);

}  // namespace manyview::report
