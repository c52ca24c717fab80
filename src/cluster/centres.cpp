#include "cluster/centres.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "base/messages.hpp"
#include "base/rows.hpp"
#include "base/thread_pool.hpp"
#include "cluster/cluster_count.hpp"
#include "cmib/encoder.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/kmeans.hpp"
#include "linalg/nearest.hpp"
#include "linalg/points.hpp"

namespace manyview::cluster {
namespace {

constexpr std::size_t restarts = 30;
constexpr std::size_t most_automatic = 100;
constexpr std::size_t most_scored_points = 2000;
constexpr std::size_t least_rows_per_cluster = 8;  // of an automatic choice

std::size_t distinct_rows(ConstBlock z, std::size_t enough) {
  std::set<std::vector<float>> seen;
  for (std::size_t i = 0; i < z.rows && seen.size() < enough; ++i)
    seen.emplace(z[i], z[i] + z.cols);
  return seen.size();
}

}  // namespace

void require_distinct_rows(std::size_t clusters, std::size_t distinct) {
  if (clusters <= distinct) return;
  refuse("{} clusters cannot be made of {} distinct rows; ask for at most {}", clusters, distinct,
         distinct);
}

std::vector<ClusterCountScore> Centres::score_counts(ConstBlock z, Random random, const Run& run) {
  const std::size_t most =
      std::clamp<std::size_t>(z.rows / least_rows_per_cluster, 2, most_automatic);
  const Buffer sample =
      linalg::copy_rows(z, sample_rows(row_range(0, z.rows), most_scored_points, random));
  const Buffer distances = distances_between(sample);
  std::vector<ClusterCountScore> scores;
  for (const std::size_t k : counts_to_try(distinct_rows(z, most))) scores.push_back({k});
  parallel_for(run, "choosing the number of clusters", scores.size(), [&](std::size_t i) {
    const std::size_t k = scores[i].clusters;
    scores[i].score =
        silhouette(distances, linalg::kmeans(sample, k, random, {.threads = 1}, 3).clusters, k);
  });
  return scores;
}

Centres Centres::fit(ConstBlock z, std::size_t count, Random random, const Run& run) {
  require_distinct_rows(count, distinct_rows(z, count));
  const linalg::KMeans found = linalg::kmeans(z, count, random, run, restarts);
  std::vector<std::size_t> sizes(count);
  for (const int cluster : found.clusters) ++sizes[cluster];
  Rows order = row_range(0, count);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t c) { return sizes[c]; });
  return {linalg::copy_rows(found.centres, order)};
}

void Centres::assign(const cmib::Model& embedder, const cmib::Inputs& inputs, const Rows& rows,
                     Assignment& out, const Run& run) const {
  const Buffer z = cmib::encode(embedder, cmib::Representation::bottleneck, inputs, rows, run);
  const linalg::Landmarks centres(points);
  Buffer space;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::span<const float> closeness =
        centres.closeness(z.all().row_slice(i, 1), space).row(0);
    const auto nearest =
        static_cast<std::size_t>(std::ranges::max_element(closeness) - closeness.begin());
    const float own = kernels::dot(z.row(i), z.row(i));
    const auto squared_distance = [&](std::size_t c) {
      return std::max(own - 2 * closeness[c], 0.0F);
    };
    float next = INFINITY;
    for (std::size_t c = 0; c < closeness.size(); ++c) {
      if (c != nearest) next = std::min(next, squared_distance(c));
    }
    out.clusters[rows[i]] = static_cast<int>(nearest);
    out.confidence[rows[i]] = 1 / (1 + (next > 0 ? squared_distance(nearest) / next : 1));
  }
}

}  // namespace manyview::cluster
