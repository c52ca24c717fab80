#pragma once

#include "cluster/leiden.hpp"
#include "cluster/neighbour_search.hpp"

namespace manyview::cluster {

/// The sum of the neighbour graphs of all spaces. Rows with one and the same point are one node,
/// so that no partition can part them.
struct MixedGraph {
  linalg::Graph graph;
  Rows node_of_row;
  Buffer node_points;

  /// Uses the first `neighbours` of each list. An edge weighs more the nearer its ends are in rank,
  /// and the more neighbours they share, so few edges hold a small cluster to a large one.
  [[nodiscard]] static MixedGraph build(const Spaces& spaces, ConstBlock points,
                                        const NeighbourLists& lists, std::size_t neighbours);
};

}  // namespace manyview::cluster
