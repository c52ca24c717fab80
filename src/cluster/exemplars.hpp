#pragma once

#include "cluster/leiden.hpp"
#include "cluster/neighbour_search.hpp"
#include "manyview/clusterer.hpp"

namespace manyview::cluster {

/// Points that each stand for a few near training rows of one cluster. A row joins the cluster that
/// most of its neighbours among them are in, counted over all spaces as the graph's edges are.
struct Exemplars {
  Spaces spaces;
  Buffer points;
  Partition clusters;               ///< Of each point.
  std::vector<std::int32_t> sizes;  ///< How many rows each stands for: 1 in formats 1 to 3.
  std::size_t neighbours = 0;       ///< In rows.

  /// Keeps means of at least five of the points, and so nothing of a smaller cluster.
  [[nodiscard]] static Exemplars average(Spaces spaces, ConstBlock points,
                                         const Partition& clusters, std::size_t neighbours);

  /// Fills in `out` at `rows`.
  void assign(const cmib::Model& embedder, const cmib::Inputs& inputs, const Rows& rows,
              Assignment& out, const Run& run) const;

  [[nodiscard]] static Exemplars load(const store::Reader& in, const cmib::Model& embedder,
                                      std::size_t cluster_count);
};

/// The share of a row's neighbours, whose clusters are `clusters`, that are in its `own`.
[[nodiscard]] float share_in(int own, std::span<const NeighbourList> lists,
                             const Partition& clusters);

void save(const Exemplars& exemplars, const store::Writer& out);

}  // namespace manyview::cluster
