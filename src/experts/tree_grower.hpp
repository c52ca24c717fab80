#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "experts/binned_rows.hpp"
#include "experts/trees.hpp"

namespace manyview::experts {

using kernels::Sums;

/// Finds the shape of one tree at a time, best split first, from histograms.
class TreeGrower {
 public:
  struct Tree {
    std::vector<Trees::Split> splits;      ///< Its nodes count from 0, and the first is its root.
    std::span<const std::uint32_t> rows;   ///< Leaf after leaf, until the next tree.
    std::vector<std::size_t> leaf_starts;  ///< In `rows`, with one more for the end.
  };

  TreeGrower(const BinnedRows& data, std::size_t most_leaves, float ridge, Random random);

  /// `sums` has an entry for each row. One without curvature has no say, but still finds its leaf.
  [[nodiscard]] Tree grow(std::span<const Sums> sums);

 private:
  struct Cut {
    std::size_t edge = 0;
    bool unknown_above = false;
  };
  struct Leaf {
    std::span<std::uint32_t> rows;  // those with a say come first
    std::size_t counted = 0;        // how many have one
    Trees::Node* link = nullptr;    // from its parent
    Sums total{};
    std::size_t input = 0;  // the best to split by
    float gain = 0;         // of that
    std::size_t parent_input = SIZE_MAX;
  };

  [[nodiscard]] std::span<kernels::Histogram> histograms(std::size_t leaf);
  void choose_inputs();
  void count(std::size_t leaf);
  void find_input(std::size_t leaf);
  [[nodiscard]] Cut find_cut(const Leaf& leaf) const;
  void split(std::size_t leaf, Tree& tree);

  const BinnedRows& data_;
  std::size_t most_leaves_;
  float ridge_;
  Random random_;
  std::vector<std::uint32_t> chosen_inputs_;  // which this tree may use
  std::vector<float> gains_;                  // of each input, in the last trees
  std::vector<kernels::InputGroup> groups_;   // of the chosen
  std::span<const Sums> sums_;
  std::vector<std::uint32_t> rows_, spare_rows_;
  std::size_t offered_;  // inputs, to one tree
  std::size_t grown_ = 0;
  std::vector<kernels::Histogram> histograms_;
  std::vector<Leaf> leaves_;
};

}  // namespace manyview::experts
