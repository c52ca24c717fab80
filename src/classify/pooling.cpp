#include "classify/pooling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/elementwise.hpp"

namespace manyview::classify {
namespace {

float sum_of(std::span<const float> values) {
  return std::accumulate(values.begin(), values.end(), 0.0F);
}

// For each row, Σ u and Σ u · opinion.
struct Tally {
  std::vector<float> counted;
  Buffer votes;
};

Tally tally(const Ballots& ballots, std::span<const float> weights) {
  const std::size_t rows = ballots.labels.size();
  Tally result{std::vector<float>(rows), Buffer(rows, ballots.prior.size())};
  for (std::size_t e = 0; e < weights.size(); ++e) {
    for (std::size_t i = 0; i < rows && weights[e] > 0; ++i) {
      const float u = weights[e] * ballots.trust[e][i];
      result.counted[i] += u;
      kernels::add_scaled(result.votes.row(i), u, ballots.opinions[e].row(i));
    }
  }
  return result;
}

Buffer probabilities_of(const Tally& tallied, std::span<const float> prior, float total_weight) {
  Buffer p(tallied.votes.rows(), prior.size());
  for (std::size_t i = 0; i < p.rows(); ++i) {
    const std::span<const float> votes = tallied.votes.row(i);
    const float gain = pool_gain(total_weight, tallied.counted[i]);
    const float top = *std::ranges::max_element(votes);
    for (std::size_t k = 0; k < votes.size(); ++k) p[i][k] = gain * (votes[k] - top);
  }
  kernels::apply(kernels::Function::exp, p, p);
  for (std::size_t i = 0; i < p.rows(); ++i) {
    const float inverse = 1 / kernels::dot(p.row(i), prior);
    for (std::size_t k = 0; k < prior.size(); ++k) p[i][k] *= prior[k] * inverse;
  }
  return p;
}

}  // namespace

void to_opinions(ConstBlock evidence, std::span<const float> prior, Block opinions) {
  for (std::size_t i = 0; i < evidence.rows; ++i) {
    const float share =
        (1 - opinion_floor) / (sum_of(evidence.row(i)) + static_cast<float>(prior.size()));
    for (std::size_t k = 0; k < prior.size(); ++k) {
      opinions[i][k] = share * (evidence[i][k] + 1) / prior[k] + opinion_floor;
    }
  }
  kernels::apply(kernels::Function::log, opinions.top(evidence.rows), opinions);
}

float pool_gain(float total_weight, float counted_weight) {
  return counted_weight > 1e-12F ? std::sqrt(total_weight / counted_weight) : 0;
}

void softmax(std::span<float> scores) {
  const float top = *std::ranges::max_element(scores);
  for (float& score : scores) score = std::exp(score - top);
  const float total = sum_of(scores);
  for (float& score : scores) score /= total;
}

Buffer pool(const Ballots& ballots, std::span<const float> weights) {
  return probabilities_of(tally(ballots, weights), ballots.prior, sum_of(weights));
}

double pool_loss(const Ballots& ballots, std::span<const float> weights,
                 std::span<float> gradient) {
  const float total_weight = sum_of(weights);
  const float total_importance = sum_of(ballots.importance);
  const Tally tallied = tally(ballots, weights);
  Buffer residuals = probabilities_of(tallied, ballots.prior, total_weight);
  std::ranges::fill(gradient, 0.0F);
  double loss = 0;
  for (std::size_t i = 0; i < residuals.rows(); ++i) {
    const std::span<float> residual = residuals.row(i);
    const float importance = ballots.importance[i] / total_importance;
    loss -= importance * std::log(residual[ballots.labels[i]] + 1e-30F);
    residual[ballots.labels[i]] -= 1;
    const float gain = importance * pool_gain(total_weight, tallied.counted[i]);
    if (gain == 0) continue;
    const float through_gain = kernels::dot(residual, tallied.votes.row(i)) / 2;
    for (std::size_t e = 0; e < gradient.size(); ++e) {
      const float trust = ballots.trust[e][i];
      gradient[e] += gain * (trust * kernels::dot(residual, ballots.opinions[e].row(i)) +
                             through_gain * (1 / total_weight - trust / tallied.counted[i]));
    }
  }
  return loss;
}

// Resilient propagation on ln w: it needs no learning rate, and keeps each weight positive.
std::vector<float> fit_weights(const Ballots& ballots, const std::vector<bool>& voting) {
  constexpr int iterations = 30;
  constexpr float least_weight = 0.01F;
  const auto voters = static_cast<float>(std::ranges::count(voting, true));
  const float rows = std::max(sum_of(ballots.importance), 1.0F);
  std::vector<float> weights(voting.size());
  for (std::size_t e = 0; e < voting.size(); ++e) weights[e] = voting[e] ? 1 / voters : 0;
  std::vector<float> gradient(voting.size()), last_slope(voting.size()),
      strides(voting.size(), 0.2F);
  for (int iteration = 0; iteration < iterations && !ballots.labels.empty(); ++iteration) {
    pool_loss(ballots, weights, gradient);
    const float total = sum_of(weights);
    for (std::size_t e = 0; e < voting.size(); ++e) {
      if (!voting[e]) continue;
      // Few rows cannot tell the experts apart, nor justify great confidence, so the loss gains
      // (2 Σ (w − w̄)² + (Σ w − 1)² / 4) / rows.
      const float slope =
          gradient[e] + (4 * (weights[e] - total / voters) + (total - 1) / 2) / rows;
      strides[e] = std::min(strides[e] * (slope * last_slope[e] < 0 ? 0.5F : 1.2F), 0.5F);
      last_slope[e] = slope;
      weights[e] =
          std::max(weights[e] * std::exp(slope > 0 ? -strides[e] : strides[e]), least_weight);
    }
  }
  return weights;
}

}  // namespace manyview::classify
