#pragma once

#include "cluster/leiden.hpp"
#include "cluster/spaces.hpp"
#include "manyview/clusterer.hpp"

namespace manyview::cluster {

/// The points and clusters of some training rows. Any other row joins the cluster that most of its
/// neighbours among them are in, counted over all spaces as the graph's edges are.
struct Exemplars {
  Spaces spaces;
  Buffer points;
  Partition clusters;  ///< Of each point.
  std::size_t neighbours = 0;

  /// Keeps about 5,000 of the points at most, and small clusters whole.
  [[nodiscard]] static Exemplars choose(Spaces spaces, ConstBlock points, const Partition& clusters,
                                        std::size_t neighbours);

  /// Fills in `out` at `rows`.
  void assign(const cmib::Model& embedder, const cmib::Inputs& inputs, const Rows& rows,
              Assignment& out, const Run& run) const;

  [[nodiscard]] static Exemplars load(const store::Reader& in, const cmib::Model& embedder);
};

void save(const Exemplars& exemplars, const store::Writer& out);

}  // namespace manyview::cluster
