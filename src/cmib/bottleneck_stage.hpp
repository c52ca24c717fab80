#pragma once

#include "cmib/posterior.hpp"

namespace manyview::cmib {

/// Z (Eq. 7, by the bound of Eq. 14): keeps what predicts H and S, and pays βᵥ for all that it
/// keeps of view v.
class BottleneckStage {
 public:
  /// `shared` and `specific` have a row for each sample.
  BottleneckStage(const Problem& problem, ConstBlock shared, ConstBlock specific, Random random,
                  ThreadPool& workers);

  /// One update. Returns the batch's mean loss.
  double step(const nn::Step& step);

  [[nodiscard]] Posterior& posterior() { return posterior_; }
  [[nodiscard]] std::span<nn::Learner> decoders() { return decoders_; }

 private:
  double error_of(std::size_t decoder, std::span<const std::size_t> rows);

  const Problem& problem_;
  ThreadPool& workers_;
  std::array<ConstBlock, 2> targets_;  // H, then S
  Posterior posterior_;
  std::vector<nn::Learner> decoders_;
  Buffer gradient_;
};

}  // namespace manyview::cmib
