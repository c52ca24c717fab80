#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "experts/estimator.hpp"

namespace manyview::experts {

/// A sum of decision trees, each of whose leaves holds a value for every output.
class Trees final : public Estimator {
 public:
  static constexpr std::string_view name = "trees";

  /// A position among `splits`, or the complement (~) of one among the leaves.
  using Node = std::int32_t;

  /// An input of exactly 0 is unknown, and goes its own way. Children come after their parent.
  struct Split {
    std::int32_t input = 0;
    float threshold = 0;
    Node below = 0;  ///< Up to and including the threshold.
    Node above = 0;
    bool unknown_above = false;

    [[nodiscard]] Node child(float x) const {
      return (x == 0 ? unknown_above : x > threshold) ? above : below;
    }
  };

  Trees(std::vector<Node> roots, std::vector<Split> splits, Buffer leaves);
  [[nodiscard]] static Trees load(const store::Reader& in, std::size_t inputs, std::size_t outputs);

  [[nodiscard]] std::size_t size() const { return roots_.size(); }
  [[nodiscard]] std::string_view kind() const override { return name; }
  [[nodiscard]] ConstBlock predict(const features::Batch& input,
                                   Workspace& workspace) const override;
  [[nodiscard]] std::unique_ptr<Path> path(const features::Batch& input) const override;
  void save(const store::Writer& out) const override;

 private:
  class TreePath;

  // A node as `predict` reads it. The leaves come first, and each leads to itself.
  struct Step {
    std::uint32_t input = 0;  // in a row that has each input twice: with −∞ and +∞ for unknown
    float threshold = 0;
    std::array<std::uint32_t, 2> next{};
  };
  struct Walk {
    std::uint32_t root, depth, tree;
  };
  static constexpr std::size_t abreast = 8;

  void find_leaves(const float* sided, std::uint32_t* leaves) const;

  std::vector<Node> roots_;
  std::vector<Split> splits_;
  Buffer leaves_;
  std::vector<Step> steps_;
  std::vector<Walk> walks_;  // the deepest first
};

}  // namespace manyview::experts
