#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "linalg/canonical.hpp"

namespace manyview::linalg {

/// Tells whether two descriptions are of one sample, by a logistic regression on their canonical
/// variates u and w. It is cross-fitted: each fold has its own axes, and all share the rest.
struct MatchModel {
  /// A constant, the agreement that the caller measured, the variates' log odds, and their cosine.
  using Predictors = std::array<float, 4>;

  /// Saved models rely on the defaults.
  struct Tuning {
    float odds_unit = 1;  ///< The log odds count in proportion up to this, and then by their log.
    float cosine_gain = 1;
    bool favours_strong = false;  ///< The cosine weighs a direction by ρ / (1 − ρ²), and not by ρ.
    float ridge = 1;
  };

  Tuning tuning{};
  CanonicalAxes axes{};               ///< Scaled so that a new row's variates have variance 1.
  std::vector<float> correlations{};  ///< Of those variates, out of fold.
  Predictors coefficients{};

  [[nodiscard]] Predictors predictors(std::span<const float> u, std::span<const float> w,
                                      float agreement = 0) const;

  /// Of one sample against two, at even prior odds.
  [[nodiscard]] float log_odds(const Predictors& pair) const;
};

/// The principal components of both descriptions, row by row of the same samples.
struct MatchFold {
  Buffer first, second;
  Buffer held_out_first{}, held_out_second{};
};

/// Gives each fold's model those of its leading `directions` whose variates still correlate in the
/// held-out rows, of which all folds together have `held_out_rows`. If a fold has nothing to learn
/// from, the models stay as they are.
void fit_match_axes(std::span<MatchModel> models, std::size_t directions, std::size_t held_out_rows,
                    const std::function<MatchFold(std::size_t fold)>& rows_of);

/// `examples` come from held-out rows, and alternate: a row with itself, then with a decoy.
/// Returns the gain in log-likelihood over even odds.
double fit_match_coefficients(std::span<MatchModel> models,
                              std::span<const MatchModel::Predictors> examples);

}  // namespace manyview::linalg
