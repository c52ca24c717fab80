#include "experts/network_trainer.hpp"

#include "experts/network.hpp"

namespace manyview::experts {

std::size_t batch_capacity(const Problem& problem) {
  return std::min(problem.schedule.batch_size, problem.labelled.size());
}

NetworkInput::NetworkInput(const Problem& problem, features::Features features, float blanking,
                           Random random)
    : tables_(problem.data.tables),
      features_(std::move(features)),
      blanking_(blanking),
      random_(random),
      shares_(tables_.size()),
      taken_before_(batch_capacity(problem) + 1),
      seen_(features_.is_sparse() ? features_.width() : 0) {}

void NetworkInput::gather(std::span<const std::size_t> rows, features::Batch& batch) {
  const std::size_t capacity = taken_before_.size() - 1;
  features_.start(batch, capacity);
  taken_.reserve(capacity);
  taken_.clear();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    bool any = false;
    for (const auto& part : features_.parts) {
      tables_[part.table].read_ahead(rows, i);
      const bool shown = tables_[part.table].has(rows[i]) && random_.uniform() >= blanking_;
      shares_[part.table] = shown ? 1 : 0;
      any |= shown;
    }
    if (any) {
      features_.append(tables_, rows[i], batch, shares_.data());
      taken_.push_back(rows[i]);
    }
    taken_before_[i + 1] = batch.rows;
  }
  for (const std::uint32_t column : batch.sparse.columns) seen_[column] = 1;
}

Member NetworkInput::freeze(nn::Network network) const {
  // A column that training never saw still has its random weights, which would only add noise.
  for (std::size_t column = 0; column < seen_.size(); ++column) {
    if (seen_[column] == 0) std::ranges::fill(network.layers.front().weights.row(column), 0.0F);
  }
  network.halve_first_layer(features_.is_sparse());
  return {features_, std::make_shared<NetworkEstimator>(std::move(network))};
}

NetworkTrainer::NetworkTrainer(const Problem& problem, const nn::Shape& shape,
                               features::Features features, float blanking, Random& random,
                               ThreadPool& workers)
    : target_(*problem.target),
      workers_(workers),
      learner_(shape, batch_capacity(problem), Random(random.bits())),
      input_(problem, std::move(features), blanking, Random(random.bits())) {}

double NetworkTrainer::step(const nn::Step& step) {
  input_.gather(step.rows, learner_.input());
  nn::forward(learners(), workers_);
  const double loss =
      target_.network_loss(step, input_.taken(), learner_.output(), learner_.output_gradient());
  nn::backward(learners(), step.adam, workers_);
  return loss;
}

}  // namespace manyview::experts
