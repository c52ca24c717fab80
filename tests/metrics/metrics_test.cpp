// Expected values are scikit-learn's, with SciPy's linear_sum_assignment for the matching.
#include <algorithm>
#include <deque>
#include <vector>

#include "base/random.hpp"
#include "metrics/class_metrics.hpp"
#include "metrics/cluster_metrics.hpp"
#include "support/expect.hpp"

namespace manyview::metrics {
namespace {

using Codes = std::vector<int>;
constexpr auto none = std::nullopt;

void expect_values(const Metrics& metrics, const std::vector<std::optional<double>>& expected) {
  ASSERT_EQ(metrics.size(), expected.size());
  for (std::size_t at = 0; const Metric& metric : metrics) {
    const std::optional<double> value = expected[at++];
    ASSERT_EQ(metric.value.has_value(), value.has_value()) << metric.name;
    EXPECT_NEAR(metric.value.value_or(0), value.value_or(0), 1e-6) << metric.name;
    EXPECT_EQ(metric.why_undefined.empty(), value.has_value()) << metric.name;
  }
}

Answer answer(std::size_t truth, const std::vector<float>& probabilities) {
  const std::size_t label = std::ranges::max_element(probabilities) - probabilities.begin();
  static std::deque<std::vector<float>> kept;  // which the answers point into
  return {truth, label, kept.emplace_back(probabilities)};
}

TEST(ClassMetrics, MatchScikitLearnWithTiedScores) {
  const std::vector answers{answer(0, {.75, .15, .1}), answer(0, {.55, .35, .1}),
                            answer(0, {.25, .65, .1}), answer(0, {.95, .05, 0}),
                            answer(1, {.55, .35, .1}), answer(1, {.1, .85, .05}),
                            answer(2, {.25, .1, .65}), answer(2, {.25, .65, .1})};
  expect_values(overall_metrics(answers),
                {0.625, 0.5, 0.5833333, 0.6055556, 0.8229167, 0.783602, 0.1875, none, none});
  expect_values(class_metrics(answers)[1], {0.5, 0.3333333, none});
  EXPECT_EQ(confusion(answers), (Confusion{{3, 1, 0}, {1, 1, 0}, {0, 1, 1}}));
}

// The model never saw class 1, class 2 is predicted but absent, and class 3 is neither.
TEST(ClassMetrics, MatchScikitLearnWithAbsentClasses) {
  const std::vector answers{answer(0, {.85, 0, .15, 0}), answer(0, {.35, 0, .65, 0}),
                            answer(1, {.85, 0, .15, 0}), answer(1, {.55, 0, .45, 0}),
                            answer(1, {.25, 0, .75, 0})};
  expect_values(overall_metrics(answers),
                {0.2, 0.6, 0.25, 0.1333333, 0.5416667, 9.8078995, 0.53, none, none});
  const std::vector<Metrics> classes = class_metrics(answers);
  expect_values(classes[1], {0, none, none});
  expect_values(classes[2], {none, 0, none});
  expect_values(classes[3], {none, none, none});
}

TEST(ClassMetrics, CountARowWithoutALabelAsWrong) {
  std::vector answers{answer(0, {.6, .4}), answer(0, {.6, .4}), answer(1, {.3, .7})};
  answers[1].has_label = false;
  EXPECT_NEAR(*overall_metrics(answers)[0].value, 2.0 / 3, 1e-9);
  expect_values(class_metrics(answers)[0], {0.5, 1, none});
  EXPECT_EQ(confusion(answers), (Confusion{{1, 0}, {0, 1}}));
}

TEST(ClassMetrics, MeasureSetsAndLeaveAurocUndefinedForOneClass) {
  const std::vector<float> first{1, 0}, second{0, 1};
  const std::vector<Answer> answers{{0, 0, first, 1, true},
                                    {0, 0, first, 2, true},
                                    {0, 1, second, 1, false},
                                    {0, 0, first, 1, true}};
  expect_values(overall_metrics(answers),
                {0.75, 1, 0.75, 3.0 / 7, none, 3.9855963, 0.25, 0.75, 1.25});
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
}  // namespace manyview::metrics
