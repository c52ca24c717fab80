#include "manyview/clusterer.hpp"

#include <cmath>

#include "cluster/train.hpp"

namespace manyview {

Clusterer::Clusterer(const Model& model) : Model(model) {
  if (fit<cluster::Model>() == nullptr) refuse_kind("the kind 'clusterer'");
}

Clusterer Clusterer::train(const Cohort& cohort, const ClustererOptions& options, const Run& run,
                           Assignment* assignment) {
  cluster::Trained trained = cluster::train(cohort.measurements(), options, run, cohort.info());
  dataset::remember_reading(trained.model.embedder.schema, cohort);
  if (assignment != nullptr) *assignment = std::move(trained.assignment);
  return Clusterer(Model(std::make_shared<const cluster::Model>(std::move(trained.model))));
}

Assignment Clusterer::assign(const Cohort& cohort, const Run& run) const {
  return fit<cluster::Model>()->assign(cohort.views(), cohort.info(), run);
}

std::size_t Clusterer::clusters() const { return fit<cluster::Model>()->clusters(); }

const std::vector<ClusterCountScore>& Clusterer::count_scores() const {
  return fit<cluster::Model>()->count_scores;
}

Result to_result(const Assignment& assignment) {
  Result table{assignment.clusters.size(), {{"cluster", assignment.clusters}}};
  table.add("confidence", [&](std::size_t row) {
    return assignment.clusters[row] == Clusterer::unassigned ? NAN : assignment.confidence[row];
  });
  return table;
}

}  // namespace manyview
