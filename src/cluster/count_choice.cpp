#include "cluster/count_choice.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "base/thread_pool.hpp"
#include "cluster/cluster_count.hpp"
#include "linalg/points.hpp"
#include "metrics/cluster_metrics.hpp"

namespace manyview::cluster {
namespace {

constexpr std::size_t most_clusters = 150;
constexpr std::size_t least_mean_size = 3;
constexpr std::size_t most_compared = 2000;
constexpr std::size_t resolutions = 21;  // from 1/64 to 16, each √2 times the last
constexpr std::size_t window = 5;

std::vector<Communities> sweep_resolutions(const linalg::Graph& graph, Random random,
                                           const Run& run) {
  std::vector<Communities> sweep(resolutions);
  parallel_for(run, "clustering at each resolution", resolutions, [&](std::size_t i) {
    const double resolution = std::exp2(static_cast<double>(i) / 2 - 6);
    sweep[i] = {leiden(graph, resolution, random.fork(i)), resolution};
  });
  return sweep;
}

// Those of the sweep, and between them others that are merged from the next finer one.
std::vector<Communities> candidates_from(const std::vector<Communities>& sweep,
                                         const MixedGraph& mixed, std::size_t most) {
  std::vector<Communities> candidates;
  std::set<std::size_t> counts;
  for (const Communities& found : sweep) {
    const std::size_t count = part_count(found.parts);
    if (count < 2 || count > most) continue;
    counts.insert(count);
    candidates.push_back(found);
  }
  const Communities apart{singletons(mixed.graph.nodes()), sweep.back().resolution};
  for (const std::size_t count : counts_to_try(most)) {
    if (counts.contains(count)) continue;
    const auto finer = std::ranges::find_if(
        sweep, [&](const Communities& found) { return part_count(found.parts) >= count; });
    if (finer == sweep.end() && !candidates.empty()) break;
    candidates.push_back(merged(mixed, finer == sweep.end() ? apart : *finer, count));
  }
  return candidates;
}

// The best mean adjusted Rand index with a window of consecutive resolutions.
double persistence(const Partition& parts, const std::vector<Communities>& sweep) {
  std::vector<double> agreements;
  agreements.reserve(sweep.size());
  for (const Communities& found : sweep)
    agreements.push_back(metrics::adjusted_rand(parts, found.parts));
  double best = 0;
  for (auto first = agreements.begin(); first + window <= agreements.end(); ++first) {
    best = std::max(best, std::accumulate(first, first + window, 0.0) / window);
  }
  return best;
}

// The discount settles the scale. It would also merge the closest two of ten real clusters, so the
// numbers just above its choice are discounted no more than that choice. Nor is a finer partition
// that stays the same throughout its window.
void favour_few(const std::vector<Communities>& candidates, std::span<const double> persistences,
                std::vector<double>& scores) {
  const auto count = [&](std::size_t i) {
    return static_cast<double>(part_count(candidates[i].parts));
  };
  const auto discount = [](double k) { return 20 / (20 + k); };
  const double scale = count(std::ranges::max(row_range(0, scores.size()), {}, [&](std::size_t i) {
    return scores[i] * discount(count(i));
  }));
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const bool spared = count(i) <= 1.3 * scale || persistences[i] > 0.99;
    scores[i] *= discount(spared ? std::min(count(i), scale) : count(i));
  }
}

}  // namespace

CountChoice choose_count(const MixedGraph& mixed, const Spaces& spaces, Random random,
                         const Run& run) {
  const std::size_t rows = mixed.node_of_row.size();
  const std::size_t most = std::min(
      std::clamp<std::size_t>(rows / least_mean_size, 2, most_clusters), mixed.graph.nodes());
  const std::vector<Communities> sweep = sweep_resolutions(mixed.graph, random, run);
  std::vector<Communities> candidates = candidates_from(sweep, mixed, most);
  if (candidates.empty()) return {{}, {Partition(mixed.graph.nodes())}};

  const Rows nodes = items_at<std::size_t>(
      mixed.node_of_row, sample_rows(row_range(0, rows), most_compared, Random(0)));
  const Buffer distances =
      spaces.distances(linalg::copy_rows(mixed.node_points, nodes), spaces.all().size());
  std::vector<double> scores(candidates.size());
  std::vector<double> persistences(candidates.size());
  parallel_for(run, "choosing the number of clusters", scores.size(), [&](std::size_t i) {
    const Partition& parts = candidates[i].parts;
    const std::size_t count = part_count(parts);
    persistences[i] = persistence(parts, sweep);
    // A cut into k equal parts at random would also cover 1 / k of the graph.
    const double coverage =
        modularity(mixed.graph, parts, 0) * std::sqrt(1 - 1 / static_cast<double>(count));
    scores[i] =
        silhouette(distances, items_at<int>(parts, nodes), count) * persistences[i] * coverage;
  });

  favour_few(candidates, persistences, scores);

  CountChoice choice;
  Rows order = row_range(0, scores.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return std::pair(part_count(candidates[i].parts), -scores[i]);
  });
  for (const std::size_t i : order) {
    const std::size_t count = part_count(candidates[i].parts);
    if (choice.scores.empty() || choice.scores.back().clusters < count) {
      choice.scores.push_back({count, scores[i]});
    }
  }
  choice.best = candidates[std::ranges::max(order, {}, [&](std::size_t i) { return scores[i]; })];
  return choice;
}

}  // namespace manyview::cluster
