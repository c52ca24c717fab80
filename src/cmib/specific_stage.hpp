#pragma once

#include "cmib/problem.hpp"

namespace manyview::cmib {

/// S (Eq. 6): one autoencoder a view.
class SpecificStage {
 public:
  SpecificStage(const Problem& problem, Random random, ThreadPool& workers);

  /// One update. Returns the batch's mean loss.
  double step(const nn::Step& step);

  [[nodiscard]] std::span<nn::Learner> encoders() { return encoders_; }
  [[nodiscard]] std::span<nn::Learner> decoders() { return decoders_; }

 private:
  const Problem& problem_;
  ThreadPool& workers_;
  std::vector<nn::Learner> encoders_;
  std::vector<nn::Learner> decoders_;
  std::vector<std::vector<std::size_t>> positions_;
  std::vector<double> errors_;
};

}  // namespace manyview::cmib
