#pragma once

#include <span>
#include <vector>

#include "cmib/encoder.hpp"

namespace manyview::cluster {

/// The spaces in which a row has neighbours: each view's leading components and, when the embedder
/// has a refiner, Z before and after it. A row's point is its place in each, side by side: of
/// length 1, or zeros for a view that it lacks.
class Spaces {
 public:
  struct Space {
    std::size_t first = 0;  ///< Its first column in a point.
    std::size_t width = 0;
    float weight = 0;  ///< Those of the views sum to 1.
  };

  /// `embedder` has components, and was trained on so many `rows`.
  [[nodiscard]] static Spaces fit(const cmib::Model& embedder, std::size_t rows);
  [[nodiscard]] static Spaces load(const store::Reader& in, const cmib::Model& embedder);
  friend void save(const Spaces& spaces, const store::Writer& out);

  /// The views come first.
  [[nodiscard]] const std::vector<Space>& all() const { return spaces_; }
  [[nodiscard]] std::size_t views() const { return gains_.size(); }
  [[nodiscard]] std::size_t width() const { return spaces_.back().first + spaces_.back().width; }

  [[nodiscard]] bool has(std::span<const float> point, std::size_t space) const;

  /// The points of some rows, rounded to bfloat16 as a model stores them.
  [[nodiscard]] Buffer locate(const cmib::Model& embedder, const cmib::Inputs& inputs,
                              std::span<const std::size_t> rows) const;

  /// The square of their distance over all spaces that both have.
  [[nodiscard]] float square_between(std::span<const float> a, std::span<const float> b) const;

  /// Between all points, over those of the first `count` spaces that both have.
  [[nodiscard]] Buffer distances(ConstBlock points, std::size_t count) const;

 private:
  void lay_out(const cmib::Model& embedder);

  // Z counts by its weight squared, since it is made of the views that are counted already.
  [[nodiscard]] float weight_in_distance(std::size_t space) const {
    return spaces_[space].weight * (space < views() ? 1 : spaces_[space].weight);
  }

  std::vector<std::vector<float>> gains_;  // for each view: of each component, and last a constant
  float learnt_weight_ = 0.5F;
  std::vector<Space> spaces_;
};

}  // namespace manyview::cluster
