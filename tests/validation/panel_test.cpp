#include <gmock/gmock.h>

#include <set>

#include "dataset/columns.hpp"
#include "manyview/manyview.hpp"
#include "support/expect.hpp"
#include "support/graded.hpp"

namespace manyview::testing {
namespace {

using ::testing::HasSubstr;

TrainOptions with_panel(std::size_t size) {
  return {.epochs = 30, .learning_rate = 0.02, .hidden = {16}, .panel = size};
}

Views haystack(std::size_t rows, std::uint64_t seed, float shift = 4) {
  return {planted_view("junk", rows, 40, 0, Random(seed)),
          planted_view("genes", rows, 600, shift, Random(seed + 1))};
}

std::set<std::string> columns_in(const TrainingSummary& summary) {
  std::set<std::string> names;
  for (const PanelMarker& marker : summary.panel) names.insert(marker.view + marker.column);
  return names;
}

TEST(Panel, FindsTheMarkersAndNeedsNoOtherColumns) {
  const Classifier trained = Classifier::train(haystack(90, 1), planted_labels(90), with_panel(3));
  const auto model = Classifier(from_bytes(to_bytes(trained)));
  EXPECT_EQ(columns_in(model.summary()), (std::set<std::string>{"genes1", "genes2", "genes3"}));
  EXPECT_GT(model.summary().panel[0].frequency, 0.9);
  const Views whole = haystack(60, 7);
  const Predictions from_all = model.predict(whole);
  const Predictions from_three =
      model.predict({{"genes", dataset::select_columns(whole[1].values, {0, 1, 2})}});
  int right = 0;
  for (std::size_t row = 0; row < 60; ++row) {
    EXPECT_EQ(from_all[row].confidence, from_three[row].confidence);
    right += from_all[row].label == row % 3 ? 1 : 0;
  }
  EXPECT_GE(right, 57);
  expect_refused([&] { return model.predict({whole[0]}); }, {"no column of these views"});
}

TEST(Panel, OfNoiseIsNotPraisedByTrainingOrByEvaluation) {
  Messages heard;
  const Views noise = haystack(60, 1, 0);
  const Classifier model =
      Classifier::train(noise, planted_labels(60), with_panel(10), heard.run());
  EXPECT_THAT(heard.warnings, HasSubstr("probably noise"));
  EXPECT_LT(model.summary().score.value(), 0.5);
  EXPECT_LT(model.summary().panel.back().frequency, 0.5);
  const Evaluation fresh = evaluate(model, haystack(300, 5, 0), planted_labels(300));
  EXPECT_GT(fresh.overall["set_coverage"].value, 0.8);
  EXPECT_LT(fresh.overall["calibration_error"].value.value(), 0.2);
  EXPECT_FALSE(
      evaluate_classifier(noise, planted_labels(60), with_panel(10), {3, 1}).verdicts.beats_chance);
  Messages explained;
  (void)explain(model, noise, {}, {}, explained.run());
  EXPECT_THAT(explained.warnings, HasSubstr("no better than chance"));
}

TEST(Panel, PrefersANewColumnToACopy) {
  Graded data(200, 1);
  data.views.push_back({"twin", data.views[0].values});
  const Regressor model = Regressor::train(data.views, data.values, {.panel = 2});
  EXPECT_EQ(columns_in(model.summary()), (std::set<std::string>{"strong1", "weak1"}));
}

TEST(Panel, ServesMeasurementsAndSurvival) {
  const Graded train(200, 1), test(1000, 2);
  const auto measured = evaluate(Regressor::train(train.views, train.values, {.panel = 12}),
                                 {test.views, test.measured()});
  EXPECT_GT(measured.overall["r_squared"].value, 0.8);
  EXPECT_NEAR(measured.overall["interval_coverage"].value.value(), 0.9, 0.06);
  const SurvivalModel model = SurvivalModel::train(train.views, train.follow_ups, {.panel = 4});
  EXPECT_TRUE(columns_in(model.summary()).contains("strong1"));
  const auto followed = evaluate(model, {test.views, test.followed()});
  EXPECT_GT(followed.overall["concordance"].value, 0.7);
  EXPECT_LT(followed.overall["curve_calibration_error"].value.value(), 0.08);
}

TEST(Panel, StartsWithTheRequiredColumnsAndPassesOverRareOnes) {
  Graded data(200, 1);
  std::vector<float> rare(200, NAN);
  std::copy_n(data.values.begin(), 60, rare.begin());
  data.views.push_back({"rare", Matrix(200, 1, rare)});
  const auto train = [&](std::size_t size, const Labels& required) {
    return Regressor::train(data.views, data.values, {.panel = size, .require = required});
  };
  EXPECT_EQ(columns_in(train(4, {"Weak=2", "3"}).summary()),
            (std::set<std::string>{"strong1", "weak1", "weak2", "weak3"}));
  EXPECT_FALSE(columns_in(train(6, {}).summary()).contains("rare1"));
  EXPECT_TRUE(columns_in(train(2, {"rare=1"}).summary()).contains("rare1"));
  expect_refused([&] { return train(2, {"weak=age"}); }, {"'weak=age'", "no column"});
  expect_refused([&] { return train(1, {"weak=1", "2"}); }, {"2 columns", "larger"});
}

TEST(Explain, TheExpertOfAnEmbeddingHasALineOfItsOwn) {
  const Views views{planted_view("a", 240, 6, 5, Random(1)),
                    planted_view("b", 240, 6, 5, Random(2))};
  Labels labels = planted_labels(240);
  std::fill(labels.begin() + 18, labels.end(), "");
  const Drivers found = explain(Classifier::train(views, labels, {.hidden = {32}}), views).overall;
  ASSERT_EQ(found.views.back().view, "embedding");
  EXPECT_GT(found.views.back().contribution, 0.05);
}

}  // namespace
}  // namespace manyview::testing
