// Expected values are scikit-learn's, with SciPy's linear_sum_assignment for the matching.
#include <algorithm>
#include <vector>

#include "base/random.hpp"
#include "evaluate/cluster_metrics.hpp"
#include "support/expect.hpp"

namespace manyview::evaluate {
namespace {

using Codes = std::vector<int>;

void expect_values(const Metrics& metrics, const std::vector<std::optional<double>>& expected) {
  ASSERT_EQ(metrics.size(), expected.size());
  for (std::size_t at = 0; const Metric& metric : metrics) {
    const std::optional<double> value = expected[at++];
    ASSERT_EQ(metric.value.has_value(), value.has_value()) << metric.name;
    EXPECT_NEAR(metric.value.value_or(0), value.value_or(0), 1e-6) << metric.name;
    EXPECT_EQ(metric.why_undefined.empty(), value.has_value()) << metric.name;
  }
}

TEST(ClusterMetrics, MatchScikitLearnWhereGreedyMatchingFails) {
  expect_values(
      cluster_metrics(Codes{0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2},
                      Codes{0, 0, 0, 1, 1, 0, 0, 0, 2, 2, 3, 1}),
      {0.5833333333, 0.5024185362, 0.6666666667, 0.1870100784, 0.4210526316, 0.6143717081});
}

TEST(ClusterMetrics, SkipAbsentClassesAndUnlabelledRows) {
  expect_values(
      cluster_metrics(Codes{0, 0, 3, 3, 3, 5, 5, 5, -1, 0}, Codes{1, 1, 1, 0, 0, 0, 0, 1, 1, -1}),
      {0.5, 0.2430646805, 0.5357142857, 0.0, 0.3157894737, 0.5283018868});
}

TEST(ClusterMetrics, SayWhyOneIsUndefined) {
  const auto none = std::nullopt;
  expect_values(cluster_metrics(Codes{0, 0}, Codes{0, 0}), {1, none, 1, none, 1, 1});
  expect_values(cluster_metrics(Codes{0, 1}, Codes{1, 0}), {1, 1, 1, none, none, 1});
  expect_values(cluster_metrics(Codes{-1}, Codes{0}), {none, none, none, none, none, none});
}

TEST(ClusterMetrics, AccuracyIsTheBestOfAllMatchings) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    Codes classes(30);
    Codes clusters(30);
    for (int& code : classes) code = static_cast<int>(random.below(2 + trial % 4));
    for (int& code : clusters) code = static_cast<int>(random.below(1 + trial % 5));
    Codes class_of{0, 1, 2, 3, 4};
    int best = 0;
    do {
      int matched = 0;
      for (std::size_t row = 0; row < 30; ++row) matched += class_of[clusters[row]] == classes[row];
      best = std::max(best, matched);
    } while (std::ranges::next_permutation(class_of).found);
    EXPECT_DOUBLE_EQ(*cluster_metrics(classes, clusters)[0].value, best / 30.0);
  }
}

}  // namespace
}  // namespace manyview::evaluate
