#pragma once

#include <vector>

#include "cluster/communities.hpp"
#include "manyview/clusterer.hpp"

namespace manyview::cluster {

struct CountChoice {
  std::vector<ClusterCountScore> scores;  ///< From 2 clusters up; none for a graph of one node.
  Communities best;
  std::vector<Partition> rivals{};  ///< Of the rows, into far fewer or more, and about as clear.
};

/// Scores a partition into each number of clusters k by
///
///     silhouette · persistence · coverage · 20 / (20 + k).
///
/// Persistence is how little it changes over a fourfold range of the resolution, and coverage the
/// share of the edges' weight that lies inside its parts. The silhouette alone would take every few
/// near-copies for a cluster.
[[nodiscard]] CountChoice choose_count(const MixedGraph& mixed, const Spaces& spaces, Random random,
                                       const Run& run);

/// Says in a note how two partitions of the same rows nest, by the numbers of `chosen`.
void tell_of_rival(const Partition& chosen, const Partition& rival, const Run& run);

}  // namespace manyview::cluster
