#include "cluster/mixed_graph.hpp"

#include <algorithm>
#include <map>

#include "linalg/points.hpp"

namespace manyview::cluster {
namespace {

using Edge = linalg::Graph::Edge;

// Adds the edges of one kind of list, with a mean weight for each row of the list's own.
void add_edges(const NeighbourLists& lists, std::size_t list, std::size_t neighbours,
               std::vector<Edge>& edges) {
  const auto nearest = [&](std::size_t row) {
    const std::span all(lists[row][list].nearest);
    return all.first(std::min(all.size(), neighbours));
  };
  const std::size_t first = edges.size();
  std::vector<std::size_t> near_to(lists.size(), lists.size());  // the last row that listed each
  double total = 0;
  double rows = 0;
  for (std::uint32_t row = 0; row < lists.size(); ++row) {
    near_to[row] = row;
    for (const std::uint32_t other : nearest(row)) near_to[other] = row;
    for (std::size_t rank = 0; const std::uint32_t other : nearest(row)) {
      const auto shared =
          1 + std::ranges::count(nearest(other), row, [&](std::uint32_t i) { return near_to[i]; });
      const float weight = static_cast<float>(shared) * weight_of_rank(rank++);
      edges.push_back({row, other, weight * lists[row][list].weight});
      total += weight;
    }
    rows += nearest(row).empty() ? 0 : 1;
  }
  for (Edge& edge : std::span(edges).subspan(first))
    edge.weight *= static_cast<float>(rows / total);
}

// A view that cannot tell two kinds apart links them, however unlike they are in the others. So an
// edge fades when it is longer, over all spaces, than its two rows' nearest `neighbours` are.
linalg::Graph corroborated(const linalg::Graph& graph, const Spaces& spaces, ConstBlock points,
                           std::size_t neighbours) {
  constexpr float least = 1e-6F;
  std::vector<Edge> edges;
  std::vector<float> squares, reaches(graph.nodes()), own;
  for (std::uint32_t node = 0; node < graph.nodes(); ++node) {
    own.clear();
    for (const auto& [to, weight] : graph.arcs(node)) {
      own.push_back(least + spaces.square_between(points.row(node), points.row(to)));
      if (to < node) continue;
      edges.push_back({node, to, weight});
      squares.push_back(own.back());
    }
    std::ranges::sort(own);
    if (!own.empty()) reaches[node] = own[std::min(neighbours, own.size()) - 1];
  }
  for (std::size_t i = 0; Edge & edge : edges) {
    const float square = squares[i++];
    edge.weight *=
        std::clamp(reaches[edge.from] * reaches[edge.to] / (square * square), 1e-3F, 1.0F);
  }
  return {graph.nodes(), edges};
}

}  // namespace

MixedGraph MixedGraph::build(const Spaces& spaces, ConstBlock points, const NeighbourLists& lists,
                             std::size_t neighbours) {
  const auto in_order = [&](std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare(points.row(a), points.row(b));
  };
  std::map<std::size_t, std::size_t, decltype(in_order)> nodes(in_order);
  Rows node_of_row;
  Rows first_rows;
  for (std::size_t row = 0; row < points.rows; ++row) {
    const auto [node, is_new] = nodes.try_emplace(row, nodes.size());
    node_of_row.push_back(node->second);
    if (is_new) first_rows.push_back(row);
  }
  std::vector<Edge> edges;
  for (std::size_t list = 0; list < lists.front().size(); ++list)
    add_edges(lists, list, neighbours, edges);
  for (Edge& edge : edges) {
    edge.from = node_of_row[edge.from];
    edge.to = node_of_row[edge.to];
  }
  Buffer node_points = linalg::copy_rows(points, first_rows);
  return {corroborated({nodes.size(), edges}, spaces, node_points, neighbours),
          std::move(node_of_row), std::move(node_points)};
}

}  // namespace manyview::cluster
