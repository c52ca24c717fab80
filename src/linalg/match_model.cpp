#include "linalg/match_model.hpp"

#include <algorithm>
#include <cmath>

#include "base/rows.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/logistic.hpp"
#include "linalg/points.hpp"

namespace manyview::linalg {
namespace {

constexpr float most_correlation = 0.97F;

Buffer scaled_columns(const Buffer& axes, const Rows& kept, std::span<const double> variances) {
  Buffer scaled(axes.rows(), kept.size());
  for (std::size_t i = 0; i < axes.rows(); ++i) {
    for (std::size_t k = 0; k < kept.size(); ++k) {
      scaled[i][k] = axes[i][kept[k]] / static_cast<float>(std::sqrt(variances[kept[k]]));
    }
  }
  return scaled;
}

}  // namespace

// The Gaussian log odds are far too sure of a row with heavy tails, and the cosine ignores those.
MatchModel::Predictors MatchModel::predictors(std::span<const float> u, std::span<const float> w,
                                              float agreement) const {
  float uw = 0, uu = 1e-6F, ww = 1e-6F;
  for (std::size_t k = 0; k < correlations.size(); ++k) {
    const float rho = correlations[k];
    const float weight = tuning.favours_strong ? rho / (1 - rho * rho) : rho;
    uw += weight * u[k] * w[k];
    uu += weight * u[k] * u[k];
    ww += weight * w[k] * w[k];
  }
  return {1, agreement, std::asinh(log_odds_of_match(u, w, correlations) / tuning.odds_unit),
          tuning.cosine_gain * uw / std::sqrt(uu * ww)};
}

float MatchModel::log_odds(const Predictors& pair) const {
  return kernels::dot(pair, coefficients);
}

void fit_match_axes(std::span<MatchModel> models, std::size_t directions, std::size_t held_out_rows,
                    const std::function<MatchFold(std::size_t fold)>& rows_of) {
  const auto rows = static_cast<double>(held_out_rows);
  std::vector<CanonicalAxes> axes;
  std::vector<double> uu(directions), ww(directions), uw(directions);
  while (axes.size() < models.size()) {
    const MatchFold fold = rows_of(axes.size());
    if (fold.first.rows() == 0 || fold.first.cols() == 0 || fold.second.cols() == 0) return;
    axes.push_back(canonical_axes(fold.first, fold.second, directions));
    const Buffer u = product(fold.held_out_first, axes.back().first);
    const Buffer w = product(fold.held_out_second, axes.back().second);
    for (std::size_t i = 0; i < u.rows(); ++i) {
      for (std::size_t k = 0; k < directions; ++k) {
        uu[k] += u[i][k] * u[i][k] / rows;
        ww[k] += w[i][k] * w[i][k] / rows;
        uw[k] += u[i][k] * w[i][k] / rows;
      }
    }
  }
  Rows kept;
  std::vector<float> correlations;
  for (std::size_t k = 0; k < directions; ++k) {
    const double rho = uw[k] / std::sqrt(uu[k] * ww[k] + 1e-12);
    if (rho < 2 / std::sqrt(rows)) continue;  // chance could give as much
    kept.push_back(k);
    correlations.push_back(std::min(static_cast<float>(rho), most_correlation));
  }
  for (std::size_t fold = 0; fold < models.size(); ++fold) {
    models[fold].axes = {scaled_columns(axes[fold].first, kept, uu),
                         scaled_columns(axes[fold].second, kept, ww)};
    models[fold].correlations = correlations;
  }
}

double fit_match_coefficients(std::span<MatchModel> models,
                              std::span<const MatchModel::Predictors> examples) {
  Buffer design(examples.size(), MatchModel::Predictors().size());
  std::vector<bool> matches;
  for (std::size_t i = 0; i < examples.size(); ++i) {
    std::ranges::copy(examples[i], design[i]);
    matches.push_back(i % 2 == 0);
  }
  const Logistic fit = fit_logistic(design, matches, models.front().tuning.ridge);
  for (MatchModel& model : models) std::ranges::copy(fit.coefficients, model.coefficients.begin());
  return fit.gain;
}

}  // namespace manyview::linalg
