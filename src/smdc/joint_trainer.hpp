#pragma once

#include <vector>

#include "experts/network_trainer.hpp"
#include "smdc/dirichlet_loss.hpp"
#include "smdc/output_norm.hpp"

namespace manyview::smdc {

/// Algorithm 1: one network for each view, all trained on the loss of their summed evidence.
class JointTrainer {
 public:
  JointTrainer(const experts::Problem& problem, const TrainOptions& options,
               std::vector<features::Features> inputs, Random& random, ThreadPool& workers);

  /// Lines 5 to 11, for one batch. Returns its mean loss.
  double step(const nn::Step& step);

  /// One for each view.
  [[nodiscard]] std::vector<experts::Expert> experts() const;
  [[nodiscard]] std::span<nn::Learner> learners() { return learners_; }
  [[nodiscard]] std::span<OutputNorm> norms() { return norms_; }

 private:
  void score(const nn::Step& step, std::size_t begin, std::size_t end, DirichletLoss& dirichlet);

  const experts::Target& target_;
  const TrainOptions& options_;
  ThreadPool& workers_;
  std::vector<nn::Learner> learners_;
  std::vector<OutputNorm> norms_;
  std::vector<experts::NetworkInput> inputs_;
  std::vector<Buffer> slopes_;            // of each network's evidence by its output
  std::vector<DirichletLoss> dirichlet_;  // one for each worker
  std::vector<float> losses_;             // one for each row of the batch
};

}  // namespace manyview::smdc
