#include "linalg/kmeans.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/rows.hpp"
#include "base/thread_pool.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/nearest.hpp"
#include "linalg/points.hpp"

namespace manyview::linalg {
namespace {

constexpr int most_iterations = 100;

// Greedy k-means++: each new centre is the best of a few draws in proportion to distance².
Buffer seed_centres(ConstBlock points, const Landmarks& all, std::size_t k, Random& random) {
  const auto draws = static_cast<std::size_t>(2 + std::log(static_cast<double>(k)));
  std::vector<float> distances(points.rows, std::numeric_limits<float>::max());
  std::vector<double> cumulative(points.rows);
  Rows chosen;
  Rows drawn = {random.below(points.rows)};
  Buffer space;
  while (chosen.size() < k) {
    const Buffer candidates = copy_rows(points, drawn);
    const ConstBlock closeness = all.closeness(candidates, space);
    const auto after = [&](std::size_t draw, std::size_t i) {
      return std::clamp(2 * (closeness[draw][drawn[draw]] - closeness[draw][i]), 0.0F,
                        distances[i]);
    };
    std::vector<double> totals(drawn.size());
    for (std::size_t draw = 0; draw < drawn.size(); ++draw) {
      for (std::size_t i = 0; i < points.rows; ++i) totals[draw] += after(draw, i);
    }
    const auto best = static_cast<std::size_t>(std::ranges::min_element(totals) - totals.begin());
    for (std::size_t i = 0; i < points.rows; ++i) distances[i] = after(best, i);
    chosen.push_back(drawn[best]);

    std::inclusive_scan(distances.begin(), distances.end(), cumulative.begin(), std::plus(), 0.0);
    drawn.resize(draws);
    for (std::size_t& row : drawn) {
      const auto found = std::ranges::upper_bound(cumulative, random.uniform() * cumulative.back());
      row = std::min<std::size_t>(found - cumulative.begin(), points.rows - 1);
    }
  }
  return copy_rows(points, chosen);
}

// An empty cluster keeps its centre.
void move_centres(ConstBlock points, KMeans& state) {
  const ClusterSums all(points, state.clusters, state.centres.rows());
  for (std::size_t c = 0; c < all.counts.size(); ++c) {
    if (all.counts[c] == 0) continue;
    std::ranges::transform(all.sums.row(c), state.centres[c],
                           [&](float sum) { return sum / all.counts[c]; });
  }
}

KMeans lloyd(ConstBlock points, Buffer centres, Monitor& monitor) {
  KMeans state{std::move(centres), std::vector<int>(points.rows, -1)};
  std::vector<int> next(points.rows);
  for (int iteration = 1;; ++iteration) {
    Landmarks(state.centres).nearest(points, next);
    const std::size_t moved = std::inner_product(next.begin(), next.end(), state.clusters.begin(),
                                                 std::size_t{0}, std::plus(), std::not_equal_to());
    state.clusters.swap(next);
    if (moved <= points.rows / 2000 || iteration == most_iterations) break;
    move_centres(points, state);
    monitor.advance(0);
  }
  for (std::size_t i = 0; i < points.rows; ++i) {
    const std::span<const float> centre = state.centres.row(state.clusters[i]);
    for (std::size_t j = 0; j < points.cols; ++j) {
      state.inertia += (points[i][j] - centre[j]) * (points[i][j] - centre[j]);
    }
  }
  return state;
}

}  // namespace

ClusterSums::ClusterSums(ConstBlock points, std::span<const int> clusters, std::size_t k)
    : counts(k), sums(k, points.cols) {
  for (std::size_t i = 0; i < points.rows; ++i) {
    ++counts[clusters[i]];
    kernels::add_scaled(sums.row(clusters[i]), 1, points.row(i));
  }
}

KMeans kmeans(ConstBlock points, std::size_t k, Random random, const Run& run,
              std::size_t restarts) {
  const Landmarks all(points);
  std::vector<KMeans> results(restarts);
  Monitor monitor(run, "clustering", static_cast<double>(restarts));
  ThreadPool workers(std::min(thread_count(run), restarts), &monitor);
  workers.run(restarts, [&](std::size_t restart, std::size_t) {
    Random own = random.fork(restart);
    results[restart] = lloyd(points, seed_centres(points, all, k, own), monitor);
    monitor.advance(1);
  });
  return std::move(*std::ranges::min_element(results, {}, &KMeans::inertia));
}

}  // namespace manyview::linalg
