#pragma once

#include "cmib/problem.hpp"

namespace manyview::cmib {

/// The encoders of Z in training: a diagonal Gaussian p(z | xᵛ) for each view, and their product,
/// which has the precision Λ = Σ λᵛ and the mean μ = Σ λᵛ μᵛ / Λ.
class Posterior {
 public:
  Posterior(const Problem& problem, Random random, ThreadPool& workers);

  /// Returns a draw z = μ + ε / √Λ for each row. Views are dropped at random, never a row's last.
  ConstBlock forward(std::span<const std::size_t> rows);

  /// Moves the encoders against `gradient` by z, and against the mean of Σ βᵥ KL(p(z | xᵛ) ‖ N(0,
  /// I)) over rows, which it returns.
  double backward(ConstBlock gradient, kernels::AdamStep step);

  [[nodiscard]] std::span<nn::Learner> encoders() { return encoders_; }

 private:
  struct ViewState {
    std::vector<std::size_t> positions;  // in the batch, of the rows that show this view
    Buffer precision, slope, log_precision;
    double kl = 0;
  };

  void choose_views(std::span<const std::size_t> rows);
  void combine(std::size_t rows);
  void backward_view(std::size_t view, ConstBlock gradient);

  const Problem& problem_;
  Random random_;
  ThreadPool& workers_;
  std::size_t dim_;
  std::vector<nn::Learner> encoders_;
  std::vector<ViewState> views_;
  Buffer variance_, mean_, offset_, z_;  // offset = z − μ
};

}  // namespace manyview::cmib
