#include "cmib/shared_stage.hpp"

#include <algorithm>
#include <numeric>

#include "cmib/reconstruction.hpp"
#include "kernels/elementwise.hpp"

namespace manyview::cmib {

SharedStage::SharedStage(const Problem& problem, Random random, ThreadPool& workers)
    : problem_(problem),
      workers_(workers),
      shared_(problem.data.tables.front().present.size(), *problem.recipe.options.shared_dim),
      gradient_(problem.batch_capacity(), shared_.value.cols()),
      targets_(problem.views()),
      positions_(problem.views()),
      errors_(problem.views()) {
  for (const std::size_t row : problem.data.rows) {
    for (float& h : shared_.value.row(row)) h = 0.01F * (random.uniform() - 0.5F);
  }
  for (const features::Features& features : problem.features) {
    decoders_.push_back(problem.decoder(gradient_.cols(), target_width(features.width()), random));
  }
}

double SharedStage::step(const nn::Step& step) {
  workers_.run(decoders_.size(), [&](std::size_t v, std::size_t) {
    problem_.gather(v, step.rows, targets_[v], positions_[v]);
    features::Batch& input = decoders_[v].input();
    input.rows = 0;
    for (const std::size_t i : positions_[v]) {
      std::ranges::copy(shared_.value.row(step.rows[i]), input.add_dense_row().begin());
    }
  });
  nn::forward(decoders_, workers_);
  workers_.run(decoders_.size(), [&](std::size_t v, std::size_t) {
    errors_[v] = reconstruction_error(targets_[v], step.rows.size(), decoders_[v]);
  });
  nn::backward(decoders_, step.adam, workers_);

  for (std::size_t i = 0; i < step.rows.size(); ++i) std::ranges::fill(gradient_.row(i), 0.0F);
  for (std::size_t v = 0; v < decoders_.size(); ++v) {
    for (std::size_t slot = 0; const std::size_t i : positions_[v]) {
      kernels::add_scaled(gradient_.row(i), 1, decoders_[v].input_gradient().row(slot++));
    }
  }
  // Each row's own count of Adam steps is the number of the epoch.
  const kernels::AdamStep row_step = nn::adam_step(
      step.learning_rate * problem_.recipe.shared_rate_factor, static_cast<double>(step.epoch));
  for (std::size_t i = 0; i < step.rows.size(); ++i) {
    kernels::adam_update(gradient_.all().row_slice(i, 1), shared_.all().row_slice(step.rows[i], 1),
                         row_step);
  }
  return std::accumulate(errors_.begin(), errors_.end(), 0.0);
}

}  // namespace manyview::cmib
