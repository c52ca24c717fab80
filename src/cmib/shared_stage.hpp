#pragma once

#include "cmib/problem.hpp"

namespace manyview::cmib {

/// H (Eq. 5): a free vector for each sample, from which one decoder a view rebuilds the views.
class SharedStage {
 public:
  SharedStage(const Problem& problem, Random random, ThreadPool& workers);

  /// One update. Returns the batch's mean loss.
  double step(const nn::Step& step);

  [[nodiscard]] nn::Trainable& shared() { return shared_; }
  [[nodiscard]] std::span<nn::Learner> decoders() { return decoders_; }

 private:
  const Problem& problem_;
  ThreadPool& workers_;
  nn::Trainable shared_;
  Buffer gradient_;  // of the batch's rows of H
  std::vector<nn::Learner> decoders_;
  std::vector<features::Batch> targets_;
  std::vector<std::vector<std::size_t>> positions_;
  std::vector<double> errors_;
};

}  // namespace manyview::cmib
