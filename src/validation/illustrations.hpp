#pragma once

#include <vector>

#include "attribution/markers.hpp"
#include "manyview/evaluate.hpp"
#include "manyview/explain.hpp"
#include "outcome/judge.hpp"
#include "validation/map.hpp"

namespace manyview::validation {

/// What a report draws besides the scores.
struct Illustrations {
  Explanation explanation;            ///< Of held-out rows.
  std::vector<TrainingCurve> curves;  ///< Of the first training.
  Map map;  ///< Coloured by the labels, and without points when a clustering has none.
  std::vector<attribution::MarkerLevels> markers;

  outcome::MarkerGroups marker_groups;  ///< What the markers of a supervised model compare.
  // Of a clustering's first run.
  Map cluster_map;
  std::vector<ClusterCountScore> count_scores;
};

/// `evaluate_clusterer` without its report. Fills `illustrations` if the options ask for charts.
[[nodiscard]] ClustererEvaluation repeat_clustering(const Cohort& cohort, ClustererOptions model,
                                                    const EvaluationOptions& options,
                                                    const Run& run, Illustrations& illustrations);

}  // namespace manyview::validation
