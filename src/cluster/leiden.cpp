#include "cluster/leiden.hpp"

#include <algorithm>
#include <deque>
#include <numeric>

#include "base/rows.hpp"

namespace manyview::cluster {
namespace {

using linalg::Graph;

constexpr int most_passes = 4;

// With room for as many parts as there are nodes.
std::vector<double> part_degrees(const Graph& graph, std::span<const int> partition) {
  std::vector<double> degrees(graph.nodes());
  for (std::size_t node = 0; node < graph.nodes(); ++node) {
    degrees[partition[node]] += graph.degree(node);
  }
  return degrees;
}

class Search {
 public:
  Search(const Graph& graph, double resolution, Random random)
      : price_(resolution / graph.volume()), random_(random) {}

  // Moves nodes, and then ever larger groups of them, until no group gains by a move.
  void improve(const Graph& graph, Partition& partition) {
    move_nodes(graph, partition);
    if (part_count(partition) == graph.nodes()) return;
    Partition groups = refine(graph, partition);
    if (part_count(groups) == graph.nodes()) groups = partition;
    Partition coarse(part_count(groups));
    for (std::size_t node = 0; node < groups.size(); ++node) coarse[groups[node]] = partition[node];
    improve(graph.contracted(groups), coarse);
    for (std::size_t node = 0; node < groups.size(); ++node) partition[node] = coarse[groups[node]];
  }

 private:
  Rows shuffled_nodes(const Graph& graph) {
    Rows nodes = row_range(0, graph.nodes());
    random_.shuffle(nodes);
    return nodes;
  }

  // Each node goes where it adds most: its weight to a part, less price · the two degrees.
  void move_nodes(const Graph& graph, Partition& partition) {
    std::vector<double> degrees = part_degrees(graph, partition);
    std::vector<std::size_t> sizes(graph.nodes());
    for (const int part : partition) ++sizes[part];
    Rows empty_parts = row_range(part_count(partition), graph.nodes());
    const Rows order = shuffled_nodes(graph);
    std::deque queue(order.begin(), order.end());
    std::vector<bool> queued(graph.nodes(), true);
    linalg::WeightSums links(graph.nodes());
    for (; !queue.empty(); queue.pop_front(), links.clear()) {
      const std::size_t node = queue.front();
      const auto old = static_cast<std::size_t>(partition[node]);
      queued[node] = false;
      degrees[old] -= graph.degree(node);
      if (--sizes[old] == 0) empty_parts.push_back(old);
      for (const auto& [to, weight] : graph.arcs(node)) links.add(partition[to], weight);
      const auto gain = [&](std::size_t part) {
        return links[part] - price_ * graph.degree(node) * degrees[part];
      };
      const double rounding = 1e-9 * graph.degree(node);  // or a node could move for ever
      std::size_t best = gain(old) < -rounding ? empty_parts.back() : old;
      for (const std::size_t part : links.keys()) {
        if (gain(part) > gain(best) + rounding) best = part;
      }
      if (sizes[best]++ == 0) empty_parts.pop_back();
      degrees[best] += graph.degree(node);
      partition[node] = static_cast<int>(best);
      if (best == old) continue;
      for (const auto& [to, weight] : graph.arcs(node)) {
        if (queued[to] || partition[to] == partition[node]) continue;
        queued[to] = true;
        queue.push_back(to);
      }
    }
    renumber(partition);
  }

  // Splits each part into groups that are well connected to the rest of it.
  Partition refine(const Graph& graph, const Partition& partition) {
    const std::vector<double> whole = part_degrees(graph, partition);
    Partition groups = singletons(graph.nodes());
    std::vector<double> degrees = part_degrees(graph, groups);
    std::vector<double> to_rest(graph.nodes());
    for (std::size_t node = 0; node < graph.nodes(); ++node) {
      for (const auto& [to, weight] : graph.arcs(node)) {
        if (partition[to] == partition[node]) to_rest[node] += weight;
      }
    }
    std::vector<bool> alone(graph.nodes(), true);
    linalg::WeightSums links(graph.nodes());
    for (const std::size_t node : shuffled_nodes(graph)) {
      const auto well_connected = [&](std::size_t group) {
        return to_rest[group] >=
               price_ * degrees[group] * (whole[partition[node]] - degrees[group]);
      };
      if (!alone[node] || !well_connected(node)) continue;
      links.clear();
      for (const auto& [to, weight] : graph.arcs(node)) {
        if (partition[to] == partition[node]) links.add(groups[to], weight);
      }
      std::size_t best = node;
      double best_gain = 0;
      for (const std::size_t group : links.keys()) {
        const double gain = links[group] - price_ * degrees[node] * degrees[group];
        if (gain <= best_gain || !well_connected(group)) continue;
        best = group;
        best_gain = gain;
      }
      if (best == node) continue;
      groups[node] = static_cast<int>(best);
      alone[best] = false;
      degrees[best] += degrees[node];
      to_rest[best] += to_rest[node] - 2 * links[best];
    }
    renumber(groups);
    return groups;
  }

  double price_;
  Random random_;
};

}  // namespace

Partition singletons(std::size_t nodes) {
  Partition partition(nodes);
  std::iota(partition.begin(), partition.end(), 0);
  return partition;
}

std::size_t part_count(std::span<const int> partition) {
  return partition.empty() ? 0 : std::ranges::max(partition) + 1;
}

void renumber(Partition& partition) {
  std::vector<int> numbers(part_count(partition), -1);
  for (int next = 0; int& part : partition) {
    if (numbers[part] < 0) numbers[part] = next++;
    part = numbers[part];
  }
}

double modularity(const Graph& graph, std::span<const int> partition, double resolution) {
  if (graph.volume() == 0) return 0;
  double loss = 0;
  for (std::size_t node = 0; node < graph.nodes(); ++node) {
    for (const auto& [to, weight] : graph.arcs(node)) {
      if (partition[to] != partition[node]) loss += weight;
    }
  }
  for (const double degree : part_degrees(graph, partition)) {
    loss += resolution * degree * degree / graph.volume();
  }
  return 1 - loss / graph.volume();
}

Partition leiden(const Graph& graph, double resolution, Random random) {
  Partition partition = singletons(graph.nodes());
  if (graph.volume() == 0) return partition;
  Search search(graph, resolution, random);
  for (int pass = 0; pass < most_passes; ++pass) {
    const Partition before = partition;
    search.improve(graph, partition);
    renumber(partition);
    if (partition == before) break;
  }
  return partition;
}

}  // namespace manyview::cluster
