#include "experts/tree_grower.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "kernels/elementwise.hpp"

namespace manyview::experts {
namespace {

using kernels::least_curvature;
using kernels::line;

// std::stable_partition without its branches. Returns how many rows come first.
template <class Predicate>
std::size_t move_forward(std::span<std::uint32_t> rows, std::uint32_t* spare, Predicate is_first) {
  std::size_t firsts = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint32_t row = rows[i];
    spare[i - firsts] = rows[firsts] = row;
    firsts += static_cast<std::size_t>(is_first(row));
  }
  std::copy_n(spare, rows.size() - firsts, rows.data() + firsts);
  return firsts;
}

}  // namespace

TreeGrower::TreeGrower(const BinnedRows& data, std::size_t most_leaves, float ridge, Random random)
    : data_(data),
      most_leaves_(most_leaves),
      ridge_(ridge),
      random_(random),
      gains_(data.inputs()),
      rows_(data.rows()),
      spare_rows_(data.rows()),
      offered_(std::max(data.inputs() / 4, std::min(data.inputs(), line))) {
  groups_.resize((offered_ + line - 1) / line);
  histograms_.resize(most_leaves * groups_.size());
}

std::span<kernels::Histogram> TreeGrower::histograms(std::size_t leaf) {
  return std::span(histograms_).subspan(leaf * groups_.size(), groups_.size());
}

// An input's chance is in part by how much it has lately gained, so that two which matter only
// together meet again once they have met. The least of Exp(1) / chance are a draw by those chances.
void TreeGrower::choose_inputs() {
  const float even = kernels::sum(gains_) / static_cast<float>(gains_.size()) + 1e-20F;
  std::vector<std::uint64_t> keys(gains_.size());  // positive floats sort as their bits do
  for (std::size_t input = 0; input < keys.size(); ++input) {
    const float key = std::abs(std::log(1 - random_.uniform())) / (even + gains_[input]);
    keys[input] = std::uint64_t{std::bit_cast<std::uint32_t>(key)} << 32 | input;
    gains_[input] *= 0.95F;
  }
  // Every fourth tree gets only four, so that such inputs come to stand at a root.
  std::size_t left = ++grown_ % 4 == 0 ? std::min<std::size_t>(4, offered_) : offered_;
  const auto end = keys.begin() + static_cast<std::ptrdiff_t>(left);
  std::ranges::nth_element(keys, end);
  std::sort(keys.begin(), end);
  chosen_inputs_.assign(keys.begin(), end);  // the lower halves
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    kernels::InputGroup& group = groups_[g] = {.size = std::min(left, line)};
    left -= group.size;
    group.cells.fill(data_.cells(0));
    for (std::size_t slot = 0; slot < group.size; ++slot) {
      const std::size_t input = chosen_inputs_[g * line + slot];
      group.cells[slot] = data_.cells(input);
      group.last_bins[slot] =
          static_cast<float>(kernels::bin_of(data_.cell(input, data_.edges(input).size()), slot));
    }
  }
}

void TreeGrower::count(std::size_t leaf) {
  const auto rows = leaves_[leaf].rows.first(leaves_[leaf].counted);
  Sums total;
  for (const std::uint32_t row : rows) total += sums_[row];
  leaves_[leaf].total = total;
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    kernels::count(groups_[g], rows, sums_.data(), histograms(leaf)[g]);
  }
}

void TreeGrower::find_input(std::size_t leaf) {
  Leaf& own = leaves_[leaf];
  const float unsplit = own.total.merit(ridge_);
  for (std::size_t g = 0; g < groups_.size() && own.counted > 1; ++g) {
    const auto merits = kernels::best_merits(groups_[g], histograms(leaf)[g], own.total, ridge_,
                                             static_cast<std::uint32_t>(random_.bits()));
    const auto best = std::ranges::max_element(merits);
    if (*best - unsplit <= own.gain) continue;
    own.gain = *best - unsplit;
    own.input = chosen_inputs_[g * line + (best - merits.begin())];
  }
}

// The winning input tries all its cuts, with its unknown values on each side.
TreeGrower::Cut TreeGrower::find_cut(const Leaf& leaf) const {
  std::array<Sums, kernels::last_cell + 1> by_cell{};
  const std::uint8_t* cells = data_.cells(leaf.input);
  for (const std::uint32_t row : leaf.rows.first(leaf.counted)) by_cell[cells[row]] += sums_[row];
  const std::span<const float> edges = data_.edges(leaf.input);
  const bool has_unknown = by_cell[0].curvature() >= least_curvature;
  Cut best;
  float best_merit = 0;
  for (const bool unknown_above : {false, true}) {
    if (unknown_above && !has_unknown) break;
    Sums below = unknown_above ? Sums{} : by_cell[0];
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      below += by_cell[data_.cell(leaf.input, edge)];
      Sums above = leaf.total;
      above -= below;
      const float merit = below.merit(ridge_) + above.merit(ridge_);
      if (merit > best_merit && std::min(below.curvature(), above.curvature()) > least_curvature) {
        best_merit = merit;
        best = {edge, unknown_above};
      }
    }
  }
  // With no unknown to learn from, it goes where the training mean would.
  if (!has_unknown) best.unknown_above = edges[best.edge] < 0;
  return best;
}

// The smaller child is counted as a new leaf. The larger keeps its parent's place, and the rest of
// its histogram.
void TreeGrower::split(std::size_t leaf, Tree& tree) {
  const Leaf parent = leaves_[leaf];
  const Cut cut = find_cut(parent);
  gains_[parent.input] += parent.gain;
  if (parent.parent_input != SIZE_MAX) gains_[parent.parent_input] += parent.gain;
  // Less 1, an unknown's cell wraps round to the top.
  const auto shift = static_cast<std::uint8_t>(cut.unknown_above);
  const auto is_below = [cells = data_.cells(parent.input), shift,
                         last = data_.cell(parent.input, cut.edge) - shift](std::uint32_t row) {
    return static_cast<std::uint8_t>(cells[row] - shift) <= last;
  };
  const auto counted_below =
      static_cast<std::size_t>(std::ranges::count_if(parent.rows.first(parent.counted), is_below));
  const std::size_t below = move_forward(parent.rows, spare_rows_.data(), is_below);
  if (parent.link != nullptr) *parent.link = static_cast<Trees::Node>(tree.splits.size());
  Trees::Split& node = tree.splits.emplace_back(
      Trees::Split{static_cast<std::int32_t>(parent.input), data_.edges(parent.input)[cut.edge], 0,
                   0, cut.unknown_above});
  Leaf smaller{parent.rows.first(below), counted_below, &node.below};
  Leaf larger{parent.rows.subspan(below), parent.counted - counted_below, &node.above};
  smaller.parent_input = larger.parent_input = parent.input;
  if (smaller.counted > larger.counted) std::swap(smaller, larger);
  const std::size_t added = leaves_.size();
  leaves_[leaf] = larger;
  leaves_.push_back(smaller);
  if (leaves_.size() == most_leaves_) return;

  count(added);
  leaves_[leaf].total = parent.total;
  leaves_[leaf].total -= leaves_[added].total;
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    kernels::subtract(histograms(leaf)[g], histograms(added)[g]);
  }
  find_input(leaf);
  find_input(added);
}

TreeGrower::Tree TreeGrower::grow(std::span<const Sums> sums) {
  sums_ = sums;
  choose_inputs();
  std::iota(rows_.begin(), rows_.end(), 0);
  leaves_ = {{rows_, move_forward(rows_, spare_rows_.data(),
                                  [&](std::uint32_t row) { return sums[row].curvature() != 0; })}};
  count(0);
  find_input(0);
  Tree tree{.splits = {}, .rows = rows_, .leaf_starts = {0}};
  tree.splits.reserve(most_leaves_);  // the leaves point into it
  while (leaves_.size() < most_leaves_) {
    const auto best = std::ranges::max_element(leaves_, {}, &Leaf::gain);
    if (best->gain <= 1e-4F) break;
    split(best - leaves_.begin(), tree);
  }
  std::ranges::sort(leaves_, {},
                    [](const Leaf& l) { return std::pair(l.rows.data(), l.rows.size()); });
  for (const Leaf& leaf : leaves_) {
    if (leaf.link != nullptr) *leaf.link = ~static_cast<Trees::Node>(tree.leaf_starts.size() - 1);
    tree.leaf_starts.push_back(tree.leaf_starts.back() + leaf.rows.size());
  }
  return tree;
}

}  // namespace manyview::experts
