// The expected values are those of scikit-learn and scikit-survival 0.28. Those that weigh an event
// by 1 / G(T−) are sums over all rows or pairs in NumPy, since scikit-survival takes G(T).

#include "metrics/outcome_metrics.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "base/rows.hpp"

namespace manyview::metrics {
namespace {

// Events tie with each other and with censored times, and some risks tie too.
const std::vector<FollowUp> followed = {{2, true}, {3, true},  {3, true},   {3, false},
                                        {5, true}, {6, false}, {6, true},   {8, false},
                                        {9, true}, {12, true}, {12, false}, {15, false}};
const std::vector<double> risks = {1.5, 0.2, 0.9, 0.4, 0.9, -0.3, 1.1, 0, -0.5, 0.2, -1, -0.5};

TEST(OutcomeMetrics, ErrorsOfAMeasurement) {
  std::vector<double> truths, predicted;
  for (std::size_t i = 0; i < risks.size(); ++i) {
    truths.push_back(followed[i].time);
    predicted.push_back(7 - 5 * risks[i]);
  }
  EXPECT_NEAR(*r_squared(truths, predicted).value, 0.39520202, 1e-8);
  EXPECT_NEAR(*mean_absolute_error(truths, predicted).value, 2.54166667, 1e-8);
  EXPECT_FALSE(r_squared(std::vector(12, 1.0), predicted).value);
}

TEST(OutcomeMetrics, Curves) {
  EXPECT_EQ(kaplan_meier(followed).at(1.9), 1);
  EXPECT_NEAR(kaplan_meier(followed).at(3), 0.75, 1e-12);
  EXPECT_NEAR(kaplan_meier(followed).at(99), 0.28125, 1e-12);
  EXPECT_NEAR(cumulative_hazard(followed).at(9), 0.78300866, 1e-8);
  EXPECT_NEAR(cumulative_hazard(followed, risks).at(9), 0.77188748, 1e-8);
}

TEST(OutcomeMetrics, Concordance) {
  EXPECT_NEAR(*harrell_concordance(followed, risks).value, 0.84042553, 1e-8);
  EXPECT_NEAR(*uno_concordance(followed, risks, censoring_curve(followed), 10).value, 0.80485423,
              1e-8);
  EXPECT_FALSE(harrell_concordance(std::vector(12, FollowUp{1, false}), risks).value);
}

TEST(OutcomeMetrics, AWeightCountsAsSoManyRows) {
  std::vector<float> weights;
  Rows repeated;
  for (std::size_t row = 0; row < risks.size(); ++row) {
    weights.push_back(static_cast<float>(1 + row % 3));
    repeated.insert(repeated.end(), 1 + row % 3, row);
  }
  EXPECT_DOUBLE_EQ(*weighted_concordance(followed, risks, weights).value,
                   *harrell_concordance(items_at<FollowUp>(followed, repeated),
                                        items_at<double>(risks, repeated))
                        .value);
}

TEST(OutcomeMetrics, IntegratedBrierScore) {
  const auto survival = [](std::size_t row, double time) {
    return std::exp(-std::exp(risks[row]) * time / 12);
  };
  const std::vector<double> times = {2.5, 4, 6, 10};
  EXPECT_NEAR(*integrated_brier_score(followed, times, censoring_curve(followed), survival).value,
              0.12716579, 1e-8);
}

}  // namespace
}  // namespace manyview::metrics
