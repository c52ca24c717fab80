#pragma once

#include "cmib/recipe.hpp"
#include "linalg/neighbours.hpp"
#include "nn/learner.hpp"

namespace manyview::cmib {

/// Trains the refiner's head on two losses. Telling each point's neighbour from the other points'
/// (InfoNCE) parts groups that touch, but evens out their sizes. Matching the points as smoothed
/// over the neighbour graph holds a large group together.
class NeighbourStage {
 public:
  /// `thinned` are the same samples as `points`, encoded with some views dropped. Both are
  /// whitened.
  NeighbourStage(const Recipe& recipe, ConstBlock points, ConstBlock thinned,
                 const linalg::Neighbours& neighbours, Random random, ThreadPool& workers);

  /// One update. Returns the batch's mean loss.
  double step(const nn::Step& step);

  [[nodiscard]] nn::Learner& head() { return head_; }

 private:
  void gather_pairs(std::span<const std::size_t> rows);
  double contrast(ConstBlock anchors, ConstBlock partners, Block gradient);
  double attract(std::span<const std::size_t> rows, ConstBlock anchors, Block gradient) const;

  const Recipe& recipe_;
  ConstBlock points_, thinned_;
  const linalg::Neighbours& neighbours_;
  Buffer odds_;  // of drawing each neighbour, cumulative
  Buffer smoothed_;
  Random random_;
  ThreadPool& workers_;
  nn::Learner head_;

  std::vector<float> lengths_;
  Buffer transposed_, similarities_;
};

}  // namespace manyview::cmib
