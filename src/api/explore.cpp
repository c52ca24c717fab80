#include "manyview/explore.hpp"

#include <cmath>

#include "cluster/cluster_count.hpp"
#include "cluster/model.hpp"
#include "factors/model.hpp"
#include "linalg/points.hpp"
#include "report/exploration.hpp"

namespace manyview {
namespace {

void find_factors(report::Explored& explored, const factors::Model& model, const Cohort& cohort,
                  bool has_map, const Run& run) {
  const Buffer scores = model.project(cohort, without_messages(run));
  for (std::size_t k = 0; k < model.size(); ++k) {
    attribution::Trait& factor =
        explored.found.emplace_back(attribution::Trait{fmt::format("f{}", k + 1), {}});
    for (std::size_t row = 0; row < scores.rows(); ++row) factor.values.push_back(scores[row][k]);
  }
  if (!has_map || model.size() == 0) return;
  Rows rows = row_range(0, scores.rows());
  std::erase_if(rows, [&](std::size_t row) { return std::isnan(scores[row][0]); });
  const auto distances = [&](const Rows& drawn) {
    return cluster::distances_between(linalg::copy_rows(scores, drawn));
  };
  explored.map = validation::make_map(rows, distances, Random(model.options.seed), run);
}

void find_clusters(report::Explored& explored, const cluster::Model& model, const Cohort& cohort,
                   const ExploreOptions& options, const Run& run) {
  const std::vector<int> clusters =
      options.clusters.empty()
          ? model.assign(cohort.views(), cohort.info(), without_messages(run)).clusters
          : options.clusters;
  dataset::require_one_a_row(clusters.size(), cohort.size(), "clusters");
  attribution::Trait& found = explored.found.emplace_back();
  for (std::size_t c = 0; c < model.clusters(); ++c)
    found.levels.push_back(fmt::format("Cluster {}", c));
  for (const int cluster : clusters) {
    if (cluster >= std::ssize(found.levels))
      refuse("the model has no cluster {}; give its own answers", cluster);
    found.values.push_back(cluster < 0 ? NAN : static_cast<double>(cluster));
  }
  if (options.charts)
    explored.map = validation::make_map(model.embedder, cohort.views(), run, cohort.info());
}

}  // namespace

Exploration explore(const Model& model, const Cohort& cohort, const ExploreOptions& options,
                    const Run& run) {
  const auto* factors = model.fit<factors::Model>();
  const auto* clusterer = model.fit<cluster::Model>();
  if (factors == nullptr && clusterer == nullptr) model.refuse_kind("factors or clusters");
  report::Explored explored{cohort.size(), {}, attribution::traits_of(cohort.info(), run)};
  factors != nullptr ? find_factors(explored, *factors, cohort, options.charts, run)
                     : find_clusters(explored, *clusterer, cohort, options, run);
  explored.tests = attribution::test_traits(explored.traits, explored.found);
  return {explored.tests, factors != nullptr
                              ? report::report_of(Factors(model), explored, options.charts)
                              : report::report_of_clusters(explored, options.charts)};
}

}  // namespace manyview
