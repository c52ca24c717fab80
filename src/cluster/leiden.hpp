#pragma once

#include <span>
#include <vector>

#include "base/random.hpp"
#include "linalg/graph.hpp"

namespace manyview::cluster {

/// The part of each node or row, numbered from 0 without gaps.
using Partition = std::vector<int>;

/// Each node in a part of its own.
[[nodiscard]] Partition singletons(std::size_t nodes);

[[nodiscard]] std::size_t part_count(std::span<const int> partition);

/// Closes the gaps between the parts' numbers, in order of first appearance.
void renumber(Partition& partition);

/// Q = Σ over parts of (its inner weight / all weight − γ (its degree / all degrees)²).
[[nodiscard]] double modularity(const linalg::Graph& graph, std::span<const int> partition,
                                double resolution);

/// Connected parts of high modularity. The higher the resolution γ, the more there are.
/// Traag, Waltman and van Eck, "From Louvain to Leiden", Scientific Reports 2019.
[[nodiscard]] Partition leiden(const linalg::Graph& graph, double resolution, Random random);

}  // namespace manyview::cluster
