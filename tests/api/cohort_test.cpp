#include <gmock/gmock.h>

#include "manyview/manyview.hpp"
#include "support/expect.hpp"
#include "support/graded.hpp"

namespace manyview::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// Adds the view "clinic", whose column "leak" holds `values`.
Views with_leak(Views views, const std::vector<double>& values) {
  views.push_back({"clinic",
                   Matrix(values.size(), 1, std::vector<float>(values.begin(), values.end())),
                   {{"leak"}}});
  return views;
}

auto names_the_leak() {
  return AllOf(HasSubstr("view 'clinic': a column alone gives"), HasSubstr("'leak'"));
}

std::string said_of(const Views& views, const SampleInfo& info) {
  Messages said;
  const Cohort cohort(views, info, said.run());
  return said.notes + said.warnings;
}

TEST(Cohort, SaysNothingOfCleanData) {
  const Graded data(60, 1);
  for (const SampleInfo& info :
       {SampleInfo(), classes_of(planted_labels(60)), data.measured(), data.followed()})
    EXPECT_EQ(said_of(data.views, info), "") << info.task;
}

TEST(Cohort, InMemoryIsDescribedWithoutAFile) {
  const Graded data(60, 1);
  EXPECT_THAT(describe(Cohort(data.views, data.measured())), HasSubstr("60 values, from "));
  EXPECT_THAT(describe(Cohort(data.views, classes_of(planted_labels(60)))),
              HasSubstr("3 classes: "));
}

TEST(Cohort, ThatTrainedAModelCanExplainAndEvaluateIt) {
  const Graded data(60, 1);
  Labels texts;
  for (const double value : data.values) texts.push_back(std::to_string(value));
  const Cohort cohort(data.views, {.task = "regress", .labels = texts});
  const SupervisedModel model = SupervisedModel::train(cohort, {.experts = {"trees"}});
  const ColumnContribution tested = explain(model, cohort).overall.columns.at(0);
  EXPECT_EQ(tested.contribution, explain(model, data.views).overall.columns.at(0).contribution);
  EXPECT_LT(tested.q_value.value(), 0.01);
  EXPECT_EQ(to_json(evaluate(model, Cohort(data.views, {.labels = texts}))),
            to_json(evaluate(model, cohort)));
}

TEST(Cohort, WarnsOfAColumnThatCopiesTheClass) {
  std::vector<double> codes(60);
  for (std::size_t row = 0; row < 60; ++row) codes[row] = static_cast<double>(row % 3);
  const Views views = with_leak(Graded(60, 1).views, codes);
  SampleInfo info = classes_of(planted_labels(60));
  Messages said;
  const Cohort cohort(views, info, said.run());
  EXPECT_THAT(said.warnings, names_the_leak());
  info.is_new = true;
  EXPECT_EQ(said_of(views, info), "");
}

TEST(Cohort, WarnsOfAColumnThatCopiesTheMeasurement) {
  Graded data(60, 1);
  const Views views = with_leak(data.views, data.values);
  data.values[4] = NAN;
  EXPECT_THAT(said_of(views, data.measured()), names_the_leak());
  Messages said;
  (void)Regressor::train(views, data.values, {}, said.run());
  EXPECT_THAT(said.warnings, names_the_leak());
  EXPECT_EQ(said.warnings.find("away"), said.warnings.rfind("away"));
}

TEST(Cohort, NamesTwinClasses) {
  const auto with = [](const char* one, const char* other) {
    Labels labels(60, "2");
    std::fill_n(labels.begin(), 40, other);
    std::fill_n(labels.begin(), 20, one);
    return said_of(Graded(60, 1).views, classes_of(labels));
  };
  EXPECT_THAT(with("Ill", "ill"), HasSubstr("'Ill' is read as 'ill'"));
  EXPECT_THAT(with("1", "1.0"), HasSubstr("'1' and '1.0' are read as two classes"));
  EXPECT_EQ(with("ill", "well"), "");
}

TEST(Cohort, RefusesAListOfTheWrongLength) {
  const auto with = [](const SampleInfo& info) {
    return [=] { return Cohort(Graded(30, 1).views, info); };
  };
  const Labels two{"1", "0"};
  expect_refused(with({.labels = two}), {"2 labels for 30 rows"});
  expect_refused(with({.values = {1, 2}}), {"2 outcomes for 30 rows"});
  expect_refused(with({.statuses = two}), {"2 statuses for 30 rows"});
  expect_refused(with({.weights = {1, 2}}), {"2 sample weights for 30 rows"});
  expect_refused(with({.batches = two}), {"2 batches for 30 rows"});
  expect_refused(with({.groups = two}), {"2 groups for 30 rows"});
  expect_refused(with({.order = two}), {"2 times in the order for 30 rows"});
  expect_refused(with({.ids = two}), {"2 IDs for 30 rows"});
}

TEST(Cohort, RefusesWhatItsTaskDoesNotTake) {
  const Graded data(30, 1);
  const auto with = [&](const SampleInfo& info) {
    return [=, &data] { return Cohort(data.views, info); };
  };
  const Labels labels = planted_labels(30);
  expect_refused(with({.task = "regress", .values = data.values, .weights = std::vector(30, 1.0)}),
                 {"'classify'", "weights"});
  expect_refused(with({.task = "classify", .labels = labels, .statuses = Labels(30, "1")}),
                 {"'survival'", "event"});
  expect_refused(with({.task = "rank", .labels = labels}),
                 {"'rank'", "'classify', 'regress', 'survival'"});
  expect_refused(with({.task = "classify", .values = data.values}), {"no sample has a label"});
  expect_refused(with({.task = "regress", .labels = labels}), {"sample number 1", "'a'"});
}

TEST(Cohort, ARowOfWeightZeroCountsAsUnlabelled) {
  const Views views{planted_view("a", 60, 4, 4, Random(1))};
  SampleInfo weighted = classes_of(planted_labels(60)), blanked = weighted;
  weighted.weights.assign(60, 1);
  std::fill_n(weighted.weights.begin(), 9, 0);
  std::fill_n(blanked.labels.begin(), 9, "");
  const SupervisedModel model = SupervisedModel::train({views, weighted}, {.hidden = {8}});
  EXPECT_EQ(model.summary().unlabelled_rows, 9);
  EXPECT_TRUE(to_bytes(model) ==
              to_bytes(SupervisedModel::train({views, blanked}, {.hidden = {8}})));
}

}  // namespace
}  // namespace manyview::testing
