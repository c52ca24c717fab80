#pragma once

#include <span>
#include <vector>

#include "experts/expert.hpp"
#include "experts/problem.hpp"
#include "nn/learner.hpp"

namespace manyview::experts {

/// Brings the rows of each step to one network.
class NetworkInput {
 public:
  /// Each view of a row is left out with the probability `blanking`.
  NetworkInput(const Problem& problem, features::Features features, float blanking, Random random);

  /// Takes only the rows that have one of its views, so that missing ones stay out of BatchNorm.
  void gather(std::span<const std::size_t> rows, features::Batch& batch);

  /// The rows that the last `gather` took.
  [[nodiscard]] std::span<const std::size_t> taken() const { return taken_; }
  /// How many of its first `count` rows it took.
  [[nodiscard]] std::size_t taken_before(std::size_t count) const { return taken_before_[count]; }

  /// The network as it stands, ready to predict from these features.
  [[nodiscard]] Member freeze(nn::Network network) const;

 private:
  const dataset::CheckedTables& tables_;
  features::Features features_;
  float blanking_;
  Random random_;
  std::vector<float> shares_;  // of each table, in the row being gathered
  Rows taken_;
  std::vector<std::size_t> taken_before_;
  std::vector<std::uint8_t> seen_;  // whether each sparse column has had a value
};

/// The most rows that a step can have.
[[nodiscard]] std::size_t batch_capacity(const Problem& problem);

/// Trains one network alone, on its target's loss.
class NetworkTrainer {
 public:
  NetworkTrainer(const Problem& problem, const nn::Shape& shape, features::Features features,
                 float blanking, Random& random, ThreadPool& workers);

  /// One update. Returns the batch's mean loss.
  double step(const nn::Step& step);

  [[nodiscard]] Member member() const { return input_.freeze(learner_.freeze()); }
  [[nodiscard]] std::span<nn::Learner> learners() { return {&learner_, 1}; }

 private:
  const Target& target_;
  ThreadPool& workers_;
  nn::Learner learner_;
  NetworkInput input_;
};

}  // namespace manyview::experts
