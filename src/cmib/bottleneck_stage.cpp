#include "cmib/bottleneck_stage.hpp"

#include <algorithm>

#include "kernels/elementwise.hpp"

namespace manyview::cmib {

BottleneckStage::BottleneckStage(const Problem& problem, ConstBlock shared, ConstBlock specific,
                                 Random random, ThreadPool& workers)
    : problem_(problem),
      workers_(workers),
      targets_{shared, specific},
      posterior_(problem, random.fork(0), workers),
      gradient_(problem.batch_capacity(), *problem.recipe.options.dim) {
  for (const ConstBlock& target : targets_) {
    decoders_.push_back(problem.decoder(gradient_.cols(), target.cols, random));
  }
}

// The summed squared error, which is −ln q(h | z) or −ln t(s | z) for a Gaussian.
double BottleneckStage::error_of(std::size_t decoder, std::span<const std::size_t> rows) {
  const std::size_t code_dim = problem_.recipe.code_dim;
  const float per_row = 1 / static_cast<float>(rows.size());
  double error = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::span<float> residual = decoders_[decoder].output().row(i);
    kernels::add_scaled(residual, -1, targets_[decoder].row(rows[i]));
    for (std::size_t v = 0; decoder == 1 && v < problem_.views(); ++v) {
      if (problem_.data.tables[v].has(rows[i])) continue;
      std::ranges::fill(residual.subspan(v * code_dim, code_dim), 0.0F);  // its code is unknown
    }
    error += kernels::dot(residual, residual);
    std::ranges::transform(residual, decoders_[decoder].output_gradient()[i],
                           [&](float x) { return 2 * per_row * x; });
  }
  return error * per_row;
}

double BottleneckStage::step(const nn::Step& step) {
  const ConstBlock z = posterior_.forward(step.rows);
  for (nn::Learner& decoder : decoders_) feed(decoder, z);
  nn::forward(decoders_, workers_);
  std::array<double, 2> errors{};
  workers_.run(2, [&](std::size_t d, std::size_t) { errors[d] = error_of(d, step.rows); });
  nn::backward(decoders_, step.adam, workers_);
  for (std::size_t i = 0; i < z.rows; ++i) {
    std::ranges::copy(decoders_[0].input_gradient().row(i), gradient_[i]);
    kernels::add_scaled(gradient_.row(i), 1, decoders_[1].input_gradient().row(i));
  }
  return errors[0] + errors[1] + posterior_.backward(gradient_.top(z.rows), step.adam);
}

}  // namespace manyview::cmib
