#pragma once

#include <span>

#include "kernels/dirichlet.hpp"
#include "manyview/options.hpp"

namespace manyview::smdc {

/// The two penalties of SMDC's Eq. 10, each with the factor λ = min(1, epoch / 10).
[[nodiscard]] kernels::DirichletTerms annealed_penalties(const TrainOptions& options,
                                                         std::size_t epoch);

/// The loss of up to `kernels::line` samples at a time, laid out as its kernel needs them.
class DirichletLoss {
 public:
  /// Starts on new samples, with no evidence. Allocates only to grow.
  void reset(std::size_t classes);

  void add_evidence(std::size_t sample, std::span<const float> evidence);

  /// `labels[rows[i]]` is the class of sample i.
  void evaluate(std::span<const std::size_t> rows, std::span<const int> labels,
                kernels::DirichletTerms terms);

  [[nodiscard]] float loss(std::size_t sample) const { return loss_[0][sample]; }

  /// The gradient by a network's outputs, from the `slope` of their evidence.
  void write_gradient(std::size_t sample, float weight, const float* slope, float* out) const;

 private:
  std::size_t classes_ = 0;
  Buffer evidence_, one_hot_, gradient_, scratch_;
  Buffer loss_{1, kernels::line};
};

}  // namespace manyview::smdc
