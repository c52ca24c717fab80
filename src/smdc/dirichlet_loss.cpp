#include "smdc/dirichlet_loss.hpp"

#include <algorithm>

namespace manyview::smdc {

kernels::DirichletTerms annealed_penalties(const TrainOptions& options, std::size_t epoch) {
  const double annealing = std::min(1.0, static_cast<double>(epoch) / 10);
  return {.dissonance = static_cast<float>(annealing * *options.dissonance_weight),
          .kl = static_cast<float>(annealing * *options.kl_weight)};
}

void DirichletLoss::reset(std::size_t classes) {
  classes_ = classes;
  const Block evidence = evidence_.scratch(classes, kernels::line);
  for (std::size_t k = 0; k < classes; ++k) std::fill_n(evidence[k], kernels::line, 0.0F);
}

void DirichletLoss::add_evidence(std::size_t sample, std::span<const float> evidence) {
  const Block total = evidence_;
  for (std::size_t k = 0; k < classes_; ++k) total[k][sample] += evidence[k];
}

void DirichletLoss::evaluate(std::span<const std::size_t> rows, std::span<const int> labels,
                             kernels::DirichletTerms terms) {
  const Block one_hot = one_hot_.scratch(classes_, kernels::line);
  for (std::size_t i = 0; i < rows.size(); ++i) one_hot[labels[rows[i]]][i] = 1;
  kernels::dirichlet_loss(evidence_.top(classes_), one_hot, terms, loss_[0],
                          gradient_.scratch(classes_, kernels::line),
                          scratch_.scratch(3 * classes_, kernels::line));
  for (std::size_t i = 0; i < rows.size(); ++i) one_hot[labels[rows[i]]][i] = 0;
}

void DirichletLoss::write_gradient(std::size_t sample, float weight, const float* slope,
                                   float* out) const {
  const ConstBlock gradient = gradient_;
  for (std::size_t k = 0; k < classes_; ++k) out[k] = weight * slope[k] * gradient[k][sample];
}

}  // namespace manyview::smdc
