#include "fusion/weights.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/elementwise.hpp"

namespace manyview::fusion {
namespace {

Pool pool_row(const OutOfFold& predictions, std::size_t i, std::span<const float> weights,
              std::span<float> pooled) {
  Pool pool(pooled, predictions.compensation);
  for (std::size_t e = 0; e < weights.size(); ++e) {
    pool.add(weights[e], predictions.trust[e][i], predictions.opinions[e].row(i));
  }
  pool.finish();
  return pool;
}

}  // namespace

double OutOfFold::effective_rows() const {
  return std::pow(kernels::sum(importance), 2) / (kernels::dot(importance, importance) + 1e-30);
}

double OutOfFold::loss(std::span<const float> weights, std::span<float> gradient) const {
  const float total_importance = kernels::sum(importance);
  std::vector<float> pooled(target.link().outputs()), residual(pooled.size());
  std::ranges::fill(gradient, 0.0F);
  double total = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Pool pool = pool_row(*this, i, weights, pooled);
    const float share = importance[i] / total_importance;
    total += share * target.pool_loss(rows[i], pooled, residual);
    for (std::size_t e = 0; e < gradient.size(); ++e) {
      gradient[e] += share * pool.by_weight(trust[e][i], opinions[e].row(i), residual);
    }
  }
  return total;
}

// Resilient propagation on ln w: it needs no learning rate, and keeps each weight positive.
std::vector<float> fit_weights(const OutOfFold& predictions, const std::vector<bool>& voting) {
  constexpr int iterations = 30;
  constexpr float least_weight = 0.01F;
  const auto voters = static_cast<float>(std::ranges::count(voting, true));
  const float rows = std::max(static_cast<float>(predictions.effective_rows()), 1.0F);
  std::vector<float> weights(voting.size());
  for (std::size_t e = 0; e < voting.size(); ++e) weights[e] = voting[e] ? 1 / voters : 0;
  std::vector<float> gradient(voting.size()), last_slope(voting.size()),
      strides(voting.size(), 0.2F);
  for (int iteration = 0; iteration < iterations && !predictions.rows.empty(); ++iteration) {
    const auto dispersion =
        static_cast<float>(predictions.target.dispersion(predictions.loss(weights, gradient)));
    const float total = kernels::sum(weights);
    for (std::size_t e = 0; e < voting.size(); ++e) {
      if (!voting[e]) continue;
      // Few rows cannot tell the experts apart, nor justify great confidence, so the loss gains
      // (6 Σ (w − w̄)² + (Σ w − 1)² / 4) / rows.
      const float slope =
          gradient[e] / dispersion + (12 * (weights[e] - total / voters) + (total - 1) / 2) / rows;
      strides[e] = std::min(strides[e] * (slope * last_slope[e] < 0 ? 0.5F : 1.2F), 0.5F);
      last_slope[e] = slope;
      weights[e] =
          std::max(weights[e] * std::exp(slope > 0 ? -strides[e] : strides[e]), least_weight);
    }
  }
  return weights;
}

// Never 1, at which a view that is barely trusted would speak with a full voice.
Compensation fit_compensation(OutOfFold predictions, std::span<const float> weights) {
  float& exponent = predictions.compensation.exponent;
  exponent = std::ranges::min({0.5F, 0.25F, 0.7F, 0.9F}, {}, [&](float tried) {
    exponent = tried;
    return predictions.loss(weights);
  });
  return predictions.compensation;
}

}  // namespace manyview::fusion
