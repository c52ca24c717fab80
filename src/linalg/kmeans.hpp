#pragma once

#include <span>
#include <vector>

#include "base/random.hpp"
#include "kernels/block.hpp"
#include "manyview/run.hpp"

namespace manyview::linalg {

struct KMeans {
  Buffer centres;
  std::vector<int> clusters;  ///< Of each point.
  double inertia = 0;         ///< The summed squared distance to the centres.
};

/// The count and the sum of the points in each of `k` clusters.
struct ClusterSums {
  std::vector<float> counts;
  Buffer sums;

  ClusterSums(ConstBlock points, std::span<const int> clusters, std::size_t k);
};

/// The best of `restarts` runs of k-means++ and Lloyd's algorithm. `k` is at most the number of
/// points; with fewer distinct points than `k`, some clusters are empty.
[[nodiscard]] KMeans kmeans(ConstBlock points, std::size_t k, Random random, const Run& run = {},
                            std::size_t restarts = 10);

}  // namespace manyview::linalg
