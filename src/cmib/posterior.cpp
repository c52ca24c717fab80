#include "cmib/posterior.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/elementwise.hpp"

namespace manyview::cmib {

Posterior::Posterior(const Problem& problem, Random random, ThreadPool& workers)
    : problem_(problem), random_(random), workers_(workers), dim_(*problem.recipe.options.dim) {
  const Buffer batch(problem.batch_capacity(), dim_);
  variance_ = mean_ = offset_ = z_ = batch;
  for (std::size_t v = 0; v < problem.views(); ++v) {
    encoders_.push_back(problem.encoder(v, 2 * dim_, random_));
    views_.push_back({{}, batch, batch, batch});
    views_.back().positions.reserve(batch.rows());
  }
}

void Posterior::choose_views(std::span<const std::size_t> rows) {
  for (ViewState& view : views_) view.positions.clear();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (bool shown = false; !shown;) {
      for (std::size_t v = 0; v < views_.size(); ++v) {
        if (!problem_.data.tables[v].has(rows[i])) continue;
        if (random_.uniform() < problem_.recipe.view_dropping) continue;
        views_[v].positions.push_back(i);
        shown = true;
      }
    }
  }
}

ConstBlock Posterior::forward(std::span<const std::size_t> rows) {
  choose_views(rows);
  workers_.run(views_.size(), [&](std::size_t v, std::size_t) {
    const features::Features& features = problem_.features[v];
    features.start(encoders_[v].input(), z_.rows());
    for (const std::size_t i : views_[v].positions) {
      features.append(problem_.data.tables, rows[i], encoders_[v].input());
    }
  });
  nn::forward(encoders_, workers_);
  workers_.run(views_.size(), [&](std::size_t v, std::size_t) {
    ViewState& view = views_[v];
    const ConstBlock raw = encoders_[v].output().col_slice(0, dim_);
    kernels::apply(kernels::Function::capped_exp, raw, view.precision, view.slope);
    kernels::apply(kernels::Function::log, view.precision.top(raw.rows), view.log_precision);
  });
  combine(rows.size());
  return z_.top(rows.size());
}

void Posterior::combine(std::size_t rows) {
  for (std::size_t i = 0; i < rows; ++i) {
    std::ranges::fill(variance_.row(i), 0.0F);
    std::ranges::fill(mean_.row(i), 0.0F);
  }
  for (std::size_t v = 0; v < views_.size(); ++v) {
    for (std::size_t slot = 0; const std::size_t i : views_[v].positions) {
      const float* precision = views_[v].precision[slot];
      const float* own_mean = encoders_[v].output()[slot++] + dim_;
      float* mean = mean_[i];
      for (std::size_t j = 0; j < dim_; ++j) mean[j] += precision[j] * own_mean[j];
      kernels::add_scaled(variance_.row(i), 1, {precision, dim_});
    }
  }
  kernels::fill_normal(offset_.top(rows), static_cast<std::uint32_t>(random_.bits()));
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < dim_; ++j) {
      variance_[i][j] = 1 / variance_[i][j];
      mean_[i][j] *= variance_[i][j];
      offset_[i][j] *= std::sqrt(variance_[i][j]);
      z_[i][j] = mean_[i][j] + offset_[i][j];
    }
  }
}

// ∂z/∂μᵛ = λᵛ / Λ,   ∂z/∂λᵛ = (μᵛ − μ − offset / 2) / Λ,   KL = ½ (μᵛ² + 1 / λᵛ − 1 + ln λᵛ)
void Posterior::backward_view(std::size_t v, ConstBlock gradient) {
  ViewState& view = views_[v];
  const float beta = problem_.recipe.betas[v] / static_cast<float>(gradient.rows);
  view.kl = 0;
  for (std::size_t slot = 0; slot < view.positions.size(); ++slot) {
    const std::size_t i = view.positions[slot];
    const float* own_mean = encoders_[v].output()[slot] + dim_;
    float* delta = encoders_[v].output_gradient()[slot];
    float* kl_terms = view.log_precision[slot];
    for (std::size_t j = 0; j < dim_; ++j) {
      const float own_variance = 1 / view.precision[slot][j];
      const float g = gradient[i][j] * variance_[i][j];
      delta[j] = view.slope[slot][j] * (g * (own_mean[j] - mean_[i][j] - offset_[i][j] / 2) +
                                        beta / 2 * own_variance * (1 - own_variance));
      delta[dim_ + j] = g * view.precision[slot][j] + beta * own_mean[j];
      kl_terms[j] += own_mean[j] * own_mean[j] + own_variance - 1;
    }
    view.kl += beta / 2 * std::reduce(kl_terms, kl_terms + dim_);
  }
}

double Posterior::backward(ConstBlock gradient, kernels::AdamStep step) {
  workers_.run(views_.size(), [&](std::size_t v, std::size_t) { backward_view(v, gradient); });
  nn::backward(encoders_, step, workers_);
  double penalty = 0;
  for (const ViewState& view : views_) penalty += view.kl;
  return penalty;
}

}  // namespace manyview::cmib
