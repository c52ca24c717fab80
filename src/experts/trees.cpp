#include "experts/trees.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "kernels/elementwise.hpp"
#include "platform/per_thread.hpp"

namespace manyview::experts {

// Trees have no gradient, so their path runs straight from the output for a row of unknowns to the
// row's own. Wherever a row leaves the way of the unknowns, that split's input gets the change.
class Trees::TreePath final : public Path {
 public:
  TreePath(const Trees& trees, const features::Batch& input)
      : trees_(trees), outputs_(input.rows * steps, trees.leaves_.cols()) {
    Workspace workspace;
    const ConstBlock ends = trees.predict(input, workspace);
    std::vector<float> start(ends.cols);
    for (const Node root : trees.roots_) kernels::add_scaled(start, 1, unknown_leaf(root));
    for (std::size_t point = 0; point < outputs_.rows(); ++point) {
      kernels::add_scaled(outputs_.row(point), 1 - along(point), start);
      kernels::add_scaled(outputs_.row(point), along(point), ends.row(point / steps));
    }
  }

  [[nodiscard]] ConstBlock outputs() const override { return outputs_; }

  void attribute(ConstBlock gradient, features::Batch& input) const override {
    const Buffer mean = mean_of_steps(gradient);
    std::vector<float> shares(input.cols);
    for (std::size_t i = 0; i < input.rows; ++i) {
      std::ranges::fill(shares, 0.0F);
      for (Node node : trees_.roots_) {
        while (node >= 0) {
          const Split& split = trees_.splits_[node];
          node = split.child(input.dense[i][split.input]);
          if (node == split.child(0)) continue;
          shares[split.input] += kernels::dot(mean.row(i), unknown_leaf(node)) -
                                 kernels::dot(mean.row(i), unknown_leaf(split.child(0)));
        }
      }
      std::ranges::copy(shares, input.dense[i]);
    }
  }

 private:
  [[nodiscard]] std::span<const float> unknown_leaf(Node node) const {
    while (node >= 0) node = trees_.splits_[node].child(0);
    return trees_.leaves_.row(~node);
  }

  const Trees& trees_;
  Buffer outputs_;
};

Trees::Trees(std::vector<Node> roots, std::vector<Split> splits, Buffer leaves)
    : roots_(std::move(roots)), splits_(std::move(splits)), leaves_(std::move(leaves)) {
  const auto position = [&](Node node) {
    return static_cast<std::uint32_t>(node < 0 ? ~node : leaves_.rows() + node);
  };
  for (std::uint32_t leaf = 0; leaf < leaves_.rows(); ++leaf)
    steps_.push_back({.next = {leaf, leaf}});
  for (const Split& split : splits_) {
    steps_.push_back({static_cast<std::uint32_t>(2 * split.input) + (split.unknown_above ? 1 : 0),
                      split.threshold,
                      {position(split.below), position(split.above)}});
  }
  std::vector<std::uint32_t> depths(steps_.size());
  for (std::size_t at = steps_.size(); at-- > leaves_.rows();) {
    depths[at] = 1 + std::max(depths[steps_[at].next[0]], depths[steps_[at].next[1]]);
  }
  for (std::uint32_t tree = 0; tree < roots_.size(); ++tree) {
    walks_.push_back({position(roots_[tree]), depths[position(roots_[tree])], tree});
  }
  std::ranges::stable_sort(walks_, std::greater(), &Walk::depth);
  while (walks_.size() % abreast != 0) walks_.push_back(walks_.back());
}

// Several trees go down side by side, so that no step waits for another, and none is a branch.
void Trees::find_leaves(const float* sided, std::uint32_t* leaves) const {
  for (std::size_t first = 0; first < walks_.size(); first += abreast) {
    const Walk* walks = &walks_[first];
    std::array<std::uint32_t, abreast> at{};
    for (std::size_t k = 0; k < abreast; ++k) at[k] = walks[k].root;
    for (std::uint32_t level = 0; level < walks[0].depth; ++level) {
#pragma GCC unroll 8
      for (std::uint32_t& own : at) {
        const Step& step = steps_[own];
        own = step.next[static_cast<std::size_t>(sided[step.input] > step.threshold)];
      }
    }
    for (std::size_t k = 0; k < abreast; ++k) leaves[walks[k].tree] = at[k];
  }
}

ConstBlock Trees::predict(const features::Batch& input, Workspace& workspace) const {
  const Block out = workspace[0].scratch(input.rows, leaves_.cols());
  const Block space = workspace[1].scratch(2, std::max(2 * input.cols, roots_.size()));
  float *sided = space[0], *ones = space[1];
  std::fill_n(ones, roots_.size(), 1.0F);
  thread_local auto& leaves = platform::per_thread<std::vector<std::uint32_t>>();
  leaves.resize(roots_.size());
  const std::array<std::size_t, 2> ends = {0, leaves.size()};
  for (std::size_t i = 0; i < input.rows; ++i) {
    const float* x = input.dense[i];
    for (std::size_t j = 0; j < input.cols; ++j) {
      sided[2 * j] = x[j] == 0 ? -INFINITY : x[j];
      sided[2 * j + 1] = x[j] == 0 ? INFINITY : x[j];
    }
    find_leaves(sided, leaves.data());
    kernels::multiply_sparse({ends, leaves.data(), ones}, leaves_, out.row_slice(i, 1));
  }
  return out;
}

std::unique_ptr<Path> Trees::path(const features::Batch& input) const {
  return std::make_unique<TreePath>(*this, input);
}

void Trees::save(const store::Writer& out) const {
  std::vector<std::int32_t> links;
  std::vector<float> thresholds;
  for (const Split& split : splits_) {
    links.insert(links.end(),
                 {split.unknown_above ? ~split.input : split.input, split.below, split.above});
    thresholds.push_back(split.threshold);
  }
  out.integers("roots", roots_);
  out.integers("splits", links);
  out.floats("thresholds", thresholds);
  out.tensor("leaves", leaves_);
}

Trees Trees::load(const store::Reader& in, std::size_t inputs, std::size_t outputs) {
  std::vector<Node> roots = in.integers("roots");
  std::vector<Split> splits;
  Buffer leaves = in.tensor("leaves");
  const std::vector<std::int32_t> links = in.integers("splits");
  const std::vector<float> thresholds = in.floats("thresholds");
  in.require(leaves.cols() == outputs && links.size() == 3 * thresholds.size(), "splits");
  const auto exists = [&](Node node, std::size_t first_split) {
    const auto at = static_cast<std::size_t>(node < 0 ? ~node : node);
    return node < 0 ? at < leaves.rows() : at >= first_split && at < thresholds.size();
  };
  for (std::size_t at = 0; at < thresholds.size(); ++at) {
    const std::int32_t input = links[3 * at];
    const Split& split = splits.emplace_back(Split{
        std::max(input, ~input), thresholds[at], links[3 * at + 1], links[3 * at + 2], input < 0});
    in.require(static_cast<std::size_t>(split.input) < inputs && exists(split.below, at + 1) &&
                   exists(split.above, at + 1),
               "splits");
  }
  for (const Node root : roots) in.require(exists(root, 0), "roots");
  return {std::move(roots), std::move(splits), std::move(leaves)};
}

}  // namespace manyview::experts
