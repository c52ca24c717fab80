#pragma once

#include <vector>

#include "base/random.hpp"
#include "cmib/inputs.hpp"
#include "manyview/clusterer.hpp"

namespace manyview::cluster {

/// The paper's clusters: those of k-means in Z. A row joins the cluster of the nearest centre.
struct Centres {
  Buffer points;  ///< Of the largest cluster first.

  [[nodiscard]] static Centres fit(ConstBlock z, std::size_t count, Random random, const Run& run);

  /// The silhouette of k-means on a sample of Z, for each number of clusters that is worth trying.
  [[nodiscard]] static std::vector<ClusterCountScore> score_counts(ConstBlock z, Random random,
                                                                   const Run& run);

  /// Fills in `out` at `rows`. The confidence is d₂² / (d₁² + d₂²), for the distances to the two
  /// nearest centres.
  void assign(const cmib::Model& embedder, const cmib::Inputs& inputs, const Rows& rows,
              Assignment& out, const Run& run) const;
};

/// Refuses more clusters than there are distinct rows.
void require_distinct_rows(std::size_t clusters, std::size_t distinct);

}  // namespace manyview::cluster
