#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cluster/spaces.hpp"

namespace manyview::cluster {

struct NeighbourList {
  float weight = 0;                    ///< Of this list among the row's others.
  std::vector<std::uint32_t> nearest;  ///< Nearest first. Empty when the row lacks the view.
};

/// For each row, a list of neighbours in each space, and a last one by all views together.
using NeighbourLists = std::vector<std::vector<NeighbourList>>;

/// How much the neighbour of this rank counts, from 0.
[[nodiscard]] float weight_of_rank(std::size_t rank);

/// Exact searches among some points, in all of their spaces at once.
class NeighbourSearch {
 public:
  NeighbourSearch(const Spaces& spaces, ConstBlock points);

  /// Up to `count` of the points for each query, on the calling thread.
  [[nodiscard]] NeighbourLists find(ConstBlock queries, std::size_t count) const;

  /// The same for the points themselves, none its own neighbour.
  [[nodiscard]] NeighbourLists find_among_themselves(std::size_t count, const Run& run) const;

 private:
  void weigh(std::span<const float> query, std::span<NeighbourList> lists) const;

  const Spaces& spaces_;
  ConstBlock points_;
  Buffer columns_;  // the points, transposed
  Buffer offsets_;  // for each space, −‖p‖² / 2, or far less for a point that lacks it
  bool joins_views_ = false;
};

}  // namespace manyview::cluster
