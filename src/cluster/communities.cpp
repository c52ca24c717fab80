#include "cluster/communities.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/thread_pool.hpp"
#include "kernels/elementwise.hpp"

namespace manyview::cluster {
namespace {

using Pair = std::pair<std::size_t, std::size_t>;

std::optional<Pair> cheapest_link(const linalg::Graph& graph, double resolution) {
  std::optional<Pair> best;
  double best_gain = 0;
  for (std::size_t node = 0; node < graph.nodes(); ++node) {
    for (const auto& [to, weight] : graph.arcs(node)) {
      const double gain =
          weight - resolution * graph.degree(node) * graph.degree(to) / graph.volume();
      if (best && gain <= best_gain) continue;
      best = {node, to};
      best_gain = gain;
    }
  }
  return best;
}

// For parts that no edge links.
void merge_by_centres(const MixedGraph& mixed, Partition& parts, std::size_t count) {
  Buffer centres(part_count(parts), mixed.node_points.cols());
  std::vector<float> sizes(centres.rows());
  const auto absorb = [&](std::size_t part, std::span<const float> point, float size) {
    sizes[part] += size;
    for (std::size_t j = 0; j < point.size(); ++j) {
      centres[part][j] += size / sizes[part] * (point[j] - centres[part][j]);
    }
  };
  for (const std::size_t node : mixed.node_of_row)
    absorb(parts[node], mixed.node_points.row(node), 1);
  for (Rows left = row_range(0, sizes.size()); left.size() > count;) {
    const std::size_t smallest =
        std::ranges::min(left, {}, [&](std::size_t p) { return sizes[p]; });
    std::erase(left, smallest);
    const std::size_t nearest = std::ranges::min(left, {}, [&](std::size_t p) {
      return kernels::dot(centres.row(p), centres.row(p)) -
             2 * kernels::dot(centres.row(p), centres.row(smallest));
    });
    absorb(nearest, centres.row(smallest), sizes[smallest]);
    std::ranges::replace(parts, static_cast<int>(smallest), static_cast<int>(nearest));
  }
  renumber(parts);
}

}  // namespace

Communities merged(const MixedGraph& mixed, Communities finer, std::size_t count) {
  linalg::Graph graph = mixed.graph.contracted(finer.parts);
  while (graph.nodes() > count) {
    const std::optional<Pair> link = cheapest_link(graph, finer.resolution);
    if (!link) {
      merge_by_centres(mixed, finer.parts, count);
      break;
    }
    Partition after = singletons(graph.nodes());
    after[link->second] = after[link->first];
    renumber(after);
    for (int& part : finer.parts) part = after[part];
    graph = graph.contracted(after);
  }
  return finer;
}

Communities with_count(const MixedGraph& mixed, std::size_t count, Random random, const Run& run) {
  constexpr int steps = 9;
  constexpr double finest = 1e15;
  Monitor monitor(run, "clustering", steps);
  std::optional<Communities> finer;
  double too_low = 0;
  double resolution = static_cast<double>(count) / 15;
  for (int step = 0; step < steps || !finer; ++step) {
    Partition parts = leiden(mixed.graph, resolution, random.fork(step));
    if (resolution > finest) parts = singletons(parts.size());
    const std::size_t found = part_count(parts);
    if (found < count) {
      too_low = resolution;
    } else {
      finer = {std::move(parts), resolution};
    }
    if (found == count) break;
    resolution = !finer         ? 2 * resolution
                 : too_low == 0 ? resolution / 2
                                : std::sqrt(too_low * finer->resolution);
    monitor.advance(step < steps ? 1 : 0);
  }
  return merged(mixed, std::move(*finer), count);
}

Communities best_of_restarts(const MixedGraph& mixed, Communities found, Random random,
                             const Run& run) {
  constexpr std::size_t starts = 8;
  const std::size_t count = part_count(found.parts);
  std::vector<Communities> tries(starts + 1, found);
  // Some searches are a little finer and then merged, which reaches partitions that moves do not.
  parallel_for(run, "clustering", starts, [&](std::size_t restart) {
    const double resolution = found.resolution * std::pow(1.3, restart % 4);
    Partition parts = leiden(mixed.graph, resolution, random.fork(restart));
    if (part_count(parts) >= count) {
      tries[restart + 1] = merged(mixed, {std::move(parts), found.resolution}, count);
    }
  });
  return std::ranges::max(tries, {}, [&](const Communities& each) {
    return modularity(mixed.graph, each.parts, found.resolution);
  });
}

}  // namespace manyview::cluster
