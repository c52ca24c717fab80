#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "dataset/schema.hpp"
#include "manyview/classifier.hpp"
#include "manyview/evaluate.hpp"
#include "support/expect.hpp"
#include "support/graded.hpp"
#include "validation/splits.hpp"

namespace manyview::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

const TrainOptions brief{.epochs = 20, .learning_rate = 0.03, .hidden = {8}};

Views two_views(std::size_t rows, std::uint64_t seed = 0) {
  return {planted_view("genes", rows, 4, 5, Random(seed)),
          planted_view("lipids", rows, 4, 5, Random(seed + 1))};
}

template <class Number>
Labels numbered(std::size_t rows, const Number& number) {
  Labels texts;
  for (std::size_t row = 0; row < rows; ++row) texts.push_back(std::to_string(number(row)));
  return texts;
}

validation::Splits splits_of(const Labels& labels, const Labels& groups,
                             const EvaluationOptions& options, const Labels& order = {}) {
  const manyview::Run run;
  validation::Trainings trainings(run, "");
  const auto judge =
      outcome::kind_of("classify").judge(classes_of(labels), row_range(0, labels.size()), nullptr);
  return plan_splits(*judge, groups, order, false, options, Random(0), trainings);
}

TEST(Designs, TwoSitesAreEnoughThoughOneLacksAView) {
  Views views = two_views(90);
  Rows rows = row_range(0, 90);
  std::fill(rows.begin() + 45, rows.end(), Matrix::absent);
  views[1].values = views[1].values.select_rows(rows);
  const auto result = evaluate_classifier(views, planted_labels(90), brief, {.repeats = 1}, {},
                                          numbered(90, [](auto row) { return row / 45; }));
  EXPECT_GT(result.overall["accuracy"].value, 0.9);
  EXPECT_TRUE(result.verdicts.beats_chance);
  EXPECT_EQ(result.verdicts.best_view, "genes");
  ASSERT_EQ(result.per_group.size(), 2);
  EXPECT_EQ(result.per_group[1].rows, 45);
  for (std::size_t at = 0; at < 90; ++at) EXPECT_EQ(result.predictions[at].trust[1], 0);
}

TEST(Designs, RepeatsDealGroupsOfUnequalSizesAnew) {
  const Labels groups =
      numbered(120, [](auto row) { return static_cast<int>(std::sqrt(2 * row)); });
  std::set<Rows> tests;
  for (const dataset::Fold& fold : splits_of(planted_labels(120), groups, {}).folds)
    tests.insert(fold.test);
  EXPECT_GE(tests.size(), 13);
}

TEST(Designs, AnOrderTestsOnLaterRowsOfOtherGroups) {
  const auto time = [](std::size_t row) { return row * 37 % 120 / 4; };
  const Labels groups = numbered(120, [](auto row) { return row / 2; });
  const auto splits = splits_of(planted_labels(120), groups, {}, numbered(120, time));
  EXPECT_EQ(splits.folds.size(), 5);
  for (const auto& [train, test] : splits.folds) {
    EXPECT_LT(time(std::ranges::max(train, {}, time)), time(std::ranges::min(test, {}, time)));
    for (const std::size_t row : test) EXPECT_THAT(train, Not(Contains(row ^ 1)));
  }
}

TEST(Designs, AnOrderThatCouldBeMisreadIsRefused) {
  const auto with = [](const Labels& order) {
    return [=] { return splits_of(planted_labels(6), {}, {.folds = 2}, order); };
  };
  const Labels dates{"2021-01-05", "2021-01-06", "2021-02-01",
                     "2021-02-02", "2020-12-30", "2020-12-31"};
  EXPECT_EQ(with(dates)().folds.front().train, (Rows{4, 5}));
  expect_refused(with(Labels(6, "03/04/2021")), {"'03/04/2021'", "2021-03-31"});
  expect_refused(with({"1", "2", "", "4", "5", "6"}), {"sample number 3"});
  expect_refused(with(Labels(6, "7")), {"earlier"});
}

TEST(Designs, ARecordingIsWarnedOfButAFileSortedByClassIsNot) {
  const auto warnings = [](float memory, float shift) {
    Random random(0);
    std::vector<float> cells(4);
    for (std::size_t at = 4; at < 800; ++at)
      cells.push_back(memory * cells[at - 4] + random.normal());
    for (std::size_t at = 400; at < 800; ++at) cells[at] += shift;
    return evaluate_classifier({{"sensor", Matrix(200, 4, cells)}},
                               numbered(200, [](auto row) { return row / 100; }), brief, {2, 1})
        .warnings;
  };
  EXPECT_THAT(warnings(0.99F, 0), Contains(HasSubstr("near copies in 'sensor'")));
  EXPECT_THAT(warnings(0, 30), Not(Contains(HasSubstr("near copies"))));
}

TEST(Designs, GivenSplitsAreUsedAsTheyAre) {
  const auto with = [](Split split) {
    return [=] {
      return evaluate_classifier(two_views(60), planted_labels(60), brief, {.splits = {split}});
    };
  };
  const Evaluation result = with({row_range(0, 45), row_range(45, 60)})();
  EXPECT_EQ(result.overall.rows, 15);
  EXPECT_EQ(result.held_out.front().row, 45);
  expect_refused(with({row_range(0, 46), row_range(45, 60)}), {"both trains and tests on row 45"});
  expect_refused(with({row_range(0, 45), {60}}), {"from 0 to 59"});
}

TEST(Designs, ASavedModelTakesACohortWithOtherClassesAndFewerViews) {
  const Classifier model = Classifier::train(two_views(90), planted_labels(90), brief);
  Labels labels = planted_labels(60);
  std::ranges::replace(labels, std::string("c"), std::string("new"));
  const Evaluation result = evaluate(model, {two_views(60, 5)[1]}, labels);
  EXPECT_NEAR(result.overall["accuracy"].value.value(), 2.0 / 3, 0.05);
  EXPECT_EQ(result.classes[2].rows, 0);
  EXPECT_EQ(result.classes[3]["recall"].value, 0);
  EXPECT_EQ(result.predictions.views(), (Labels{"genes", "lipids"}));
  EXPECT_FALSE(evaluate(model, two_views(60), Labels(60, "a")).verdicts.beats_chance);
  expect_refused([&] { return evaluate(model, two_views(60), labels, {.retrain = true}); },
                 {"scored as it is"});
}

TEST(Designs, HeldOutAnswersOfOutcomesGiveTheirScores) {
  const Graded data(90, 1);
  const auto result = evaluate({data.views, data.measured()}, {}, {3, 2});
  ASSERT_EQ(result.predictions.size(), 180);
  EXPECT_NEAR(mean_over(result.predictions,
                        [&](const Prediction& answer, std::size_t at) {
                          return std::abs(answer.value - data.values[result.held_out[at].row]);
                        }),
              *result.overall["mean_absolute_error"].value, 1e-9);
  EXPECT_EQ(result.verdicts.best_view, "strong");
  const Graded larger(200, 1);
  const auto survival = evaluate({larger.views, larger.followed()}, {}, {3, 1});
  EXPECT_EQ(survival.predictions.size(), 200);
  EXPECT_EQ(survival.verdicts.best_view, "strong");
}

}  // namespace
}  // namespace manyview::testing
