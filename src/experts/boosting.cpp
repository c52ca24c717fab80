#include "experts/boosting.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/bfloat.hpp"
#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/points.hpp"

namespace manyview::experts {
namespace {

constexpr std::size_t directions = 3;
// Boosting stops when a stretch of rounds takes less than this share off the watched loss.
constexpr std::size_t stretch = 50;
constexpr double least_progress = 0.003;
constexpr std::size_t cached_rows = 128;      // whose several passes stay in the fastest cache
constexpr float most_counted_rows = 100'000;  // more would choose no better splits
constexpr float longest_step = 4;  // a rare class has little curvature, and would overshoot

class Booster {
 public:
  Booster(const WeightedRows& sample, const Target& target, Random random)
      : sample_(sample),
        target_(target),
        random_(random),
        scores_(sample.rows.size(), target.link().outputs()),
        gradient_(scores_),
        curvature_(scores_),
        sketch_(scores_.rows(), directions),
        sums_(scores_.rows()),
        sizes_(scores_.rows()),
        weights_(scores_.rows()) {}

  // Rows are drawn by the size of their gradient, and weighted to make up for it. Once most rows
  // are well fitted, few are left to count.
  std::span<const Sums> next_sums() {
    const Buffer signs = projection();
    for (std::size_t first = 0; first < sizes_.size(); first += cached_rows) {
      const std::size_t count = std::min(cached_rows, sizes_.size() - first);
      const auto part = [&](Buffer& all) { return all.all().row_slice(first, count); };
      target_.derivatives(std::span(sample_.rows).subspan(first, count), part(scores_),
                          part(gradient_), part(curvature_));
      kernels::multiply(part(gradient_), signs, part(sketch_));
      kernels::squared_lengths(part(gradient_), std::span(sizes_).subspan(first, count));
    }
    for (std::size_t i = 0; i < sizes_.size(); ++i) {
      sizes_[i] = sample_.weights[i] * std::sqrt(sizes_[i]);
    }
    const float total = kernels::sum(sizes_);
    const float certain =
        std::max(1.5F * total / static_cast<float>(sizes_.size()), total / most_counted_rows);
    const auto outputs = static_cast<float>(scores_.cols());
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      sums_[i] = {};
      if (random_.uniform() * certain >= sizes_[i]) continue;
      const float weight = sample_.weights[i] * std::max(certain / sizes_[i], 1.0F);
      const float curvature = kernels::sum(curvature_.row(i)) / std::min<float>(outputs, 4) + 1e-9F;
      sums_[i] = {{weight * sketch_[i][0], weight * sketch_[i][1], weight * sketch_[i][2],
                   weight * curvature}};
    }
    return sums_;
  }

  // Writes the Newton step of each leaf's rows to `values`, and takes it.
  void step(const TreeGrower::Tree& tree, const Boosting& settings, Block values) {
    for (std::size_t at = 0; at < tree.rows.size(); ++at) {
      weights_[at] = sample_.weights[tree.rows[at]];
    }
    const kernels::SparseBlock members{tree.leaf_starts, tree.rows.data(), weights_.data()};
    Buffer curvatures(values.rows, values.cols);
    kernels::multiply_sparse(members, gradient_, values);
    kernels::multiply_sparse(members, curvature_, curvatures);
    for (std::size_t leaf = 0; leaf < values.rows; ++leaf) {
      for (std::size_t k = 0; k < values.cols; ++k) {
        const float step = -values[leaf][k] / (curvatures[leaf][k] + settings.ridge);
        values[leaf][k] = settings.rate * std::clamp(step, -longest_step, longest_step);
      }
    }
    kernels::round_to_bfloat(values);
    for (std::size_t leaf = 0; leaf < values.rows; ++leaf) {
      const std::size_t first = tree.leaf_starts[leaf];
      kernels::add_to_rows(scores_, tree.rows.subspan(first, tree.leaf_starts[leaf + 1] - first),
                           values[leaf]);
    }
  }

  [[nodiscard]] double watched_loss() const {
    std::vector<float> unused(scores_.cols());
    double sum = 0;
    for (std::size_t i = 0; i < scores_.rows(); ++i) {
      const std::size_t row = sample_.rows[i];
      if (sample_.weights[i] == 0)
        sum += target_.weight(row) * target_.pool_loss(row, scores_.row(i), unused);
    }
    return sum;
  }

 private:
  // Each output joins one direction, with a random sign. Up to three outputs lose nothing.
  Buffer projection() {
    Rows outputs = row_range(0, scores_.cols());
    random_.shuffle(outputs);
    Buffer signs(outputs.size(), directions);
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      signs[outputs[k]][k % directions] = random_.uniform() < 0.5F ? -1 : 1;
    }
    return signs;
  }

  const WeightedRows& sample_;
  const Target& target_;
  Random random_;
  Buffer scores_, gradient_, curvature_, sketch_;
  std::vector<Sums> sums_;
  std::vector<float> sizes_;
  std::vector<float> weights_;  // in the order of a tree's rows
};

}  // namespace

Trees boost(const BinnedRows& data, const WeightedRows& sample, const Target& target,
            Boosting settings, Random random, nn::Share share) {
  Booster booster(sample, target, random.fork(0));
  TreeGrower grower(data, settings.leaves, settings.ridge, random.fork(1));
  std::vector<Trees::Node> roots;
  std::vector<Trees::Split> splits;
  Buffer leaves(settings.most_rounds * settings.leaves, target.link().outputs());
  Trees::Node leaf_count = 0;
  double last_loss = INFINITY;
  for (std::size_t round = 0; round < settings.most_rounds; ++round) {
    if (round % stretch == 0) {
      const double loss = booster.watched_loss();
      if (round >= settings.rounds && !(loss < last_loss - least_progress * std::abs(loss))) break;
      last_loss = loss;
    }
    const TreeGrower::Tree tree = grower.grow(booster.next_sums());
    const auto first_split = static_cast<Trees::Node>(splits.size());
    const auto placed = [&](Trees::Node node) {
      return node + (node < 0 ? -leaf_count : first_split);
    };
    roots.push_back(placed(tree.splits.empty() ? ~0 : 0));
    for (Trees::Split split : tree.splits) {
      split.below = placed(split.below);
      split.above = placed(split.above);
      splits.push_back(split);
    }
    const std::size_t added = tree.leaf_starts.size() - 1;
    booster.step(tree, settings, leaves.all().row_slice(leaf_count, added));
    leaf_count += static_cast<Trees::Node>(added);
    share.monitor.advance(
        round < settings.rounds ? share.work / static_cast<double>(settings.rounds) : 0);
  }
  return {std::move(roots), std::move(splits), linalg::copy_rows(leaves, row_range(0, leaf_count))};
}

}  // namespace manyview::experts
