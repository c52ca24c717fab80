#include "cluster/cluster_count.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "linalg/nearest.hpp"

namespace manyview::cluster {

Buffer distances_between(ConstBlock points) {
  Buffer distances;
  (void)linalg::Landmarks(points).closeness(points, distances);
  for (std::size_t i = 0; i < points.rows; ++i) {
    const float own = distances[i][i];
    for (float& x : distances.row(i)) x = std::sqrt(std::max(2 * (own - x), 0.0F));
  }
  return distances;
}

double silhouette(ConstBlock distances, std::span<const int> clusters, std::size_t k) {
  std::vector<double> sizes(k), sums(k);
  for (const int cluster : clusters) ++sizes[cluster];
  double total = 0;
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    const auto own = static_cast<std::size_t>(clusters[i]);
    std::ranges::fill(sums, 0.0);
    for (std::size_t j = 0; j < clusters.size(); ++j) sums[clusters[j]] += distances[i][j];
    double outside = std::numeric_limits<double>::infinity();
    for (std::size_t c = 0; c < k; ++c) {
      if (c != own && sizes[c] > 0) outside = std::min(outside, sums[c] / sizes[c]);
    }
    if (sizes[own] < 2 || std::isinf(outside)) continue;
    const double inside = sums[own] / (sizes[own] - 1);
    total += (outside - inside) / std::max({outside, inside, 1e-30});
  }
  return total / static_cast<double>(clusters.size());
}

std::vector<std::size_t> counts_to_try(std::size_t most) {
  std::vector<std::size_t> counts;
  for (std::size_t k = 2; k <= most; k += k / 10 > 1 ? k / 10 : 1) counts.push_back(k);
  return counts;
}

}  // namespace manyview::cluster
