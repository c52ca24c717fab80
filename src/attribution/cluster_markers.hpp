#pragma once

#include "attribution/markers.hpp"
#include "cluster/model.hpp"

// How each cluster's rows differ from the average sample, column by column.
namespace manyview::attribution {

/// A row's contribution in a column is z · m − m² / 2, for its z-score z and its cluster's mean m:
/// the log-odds of the cluster against the average sample, were the column Gaussian. The 1 / 2n
/// that chance gives a cluster of n rows is taken off, and a smaller difference counts as none.
[[nodiscard]] Explanation explain(const cluster::Model& model, const Cohort& cohort,
                                  const ExplainOptions& options, const Run& run);

/// For each of the first `shown` clusters, up to `each` numeric columns in which it lies highest of
/// all, and clearly above the average. `clusters` has each row's.
[[nodiscard]] std::vector<MarkerLevels> cluster_levels(const cluster::Model& model,
                                                       const Views& views,
                                                       const SampleInfo& samples,
                                                       std::vector<int> clusters, std::size_t shown,
                                                       std::size_t each, const Run& run);

}  // namespace manyview::attribution
