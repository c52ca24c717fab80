#pragma once

#include <vector>

#include "attribution/associations.hpp"
#include "attribution/markers.hpp"
#include "manyview/evaluate.hpp"
#include "manyview/explain.hpp"
#include "outcome/judge.hpp"
#include "validation/map.hpp"

namespace manyview::validation {

/// The columns that pass the usual false discovery rate.
struct TestedMarkers {
  std::vector<attribution::Marker> markers{};  ///< The clearest of them.
  std::string effect_name{};
  std::size_t passing = 0;
  Labels covariates{};
};

/// What a report draws besides the scores.
struct Illustrations {
  Explanation explanation;            ///< Of held-out rows.
  std::vector<TrainingCurve> curves;  ///< Of the first training.
  Map map;  ///< Coloured by the labels, and without points when a clustering has none.

  TestedMarkers tested;
  outcome::MarkerGroups marker_groups;  ///< What their heat map compares.

  // Of a clustering's first run.
  std::vector<attribution::MarkerLevels> markers;
  Map cluster_map;
  std::vector<ClusterCountScore> count_scores;
};

/// `evaluate_clusterer` without its report. Fills `illustrations` if the options ask for charts.
[[nodiscard]] ClustererEvaluation repeat_clustering(const Cohort& cohort, ClustererOptions model,
                                                    const EvaluationOptions& options,
                                                    const Run& run, Illustrations& illustrations);

}  // namespace manyview::validation
