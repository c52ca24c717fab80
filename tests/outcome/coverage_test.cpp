// Sets and intervals keep their level, or say that they cannot.

#include <gmock/gmock.h>

#include "base/rows.hpp"
#include "manyview/classifier.hpp"
#include "manyview/evaluate.hpp"
#include "support/expect.hpp"
#include "support/graded.hpp"

namespace manyview::testing {
namespace {

using ::testing::HasSubstr;

TEST(Coverage, SetsHoldARareClassWithAndWithoutTheMainView) {
  const Graded train(1500, 1), test(6000, 2);
  Labels labels;
  for (const double value : train.values) labels.emplace_back(value > 1.5 ? "ill" : "well");
  const Classifier model = Classifier::train(train.views, labels);
  for (const Views& views : {test.views, Views{test.views[1]}}) {
    const Predictions answers = model.predict(views);
    const auto is_ill = [&](const Prediction&, std::size_t i) { return test.values[i] > 1.5; };
    const double held = mean_over(answers, [&](const Prediction& one, std::size_t i) {
      return is_ill(one, i) && one.in_set[0] != 0;
    });
    EXPECT_GT(held / mean_over(answers, is_ill), 0.86) << views.size() << " views";
  }
}

TEST(Coverage, IntervalsHoldWhicheverViewIsMissing) {
  const Graded train(600, 1), test(3000, 2);
  const Regressor model = Regressor::train(train.views, train.values);
  for (const View& view : test.views) {
    const double covered = mean_over(model.predict({view}), [&](const Prediction& one, auto i) {
      return one.lower <= test.values[i] && test.values[i] <= one.upper;
    });
    EXPECT_NEAR(covered, 0.9, 0.035) << view.name;
  }
}

// Held-out rows come in the order of their outcomes, so an unlucky draw would bias all cohorts
// alike.
TEST(Coverage, IntervalsHoldOnAverageWithoutTheMainView) {
  constexpr int cohorts = 16;
  const Graded test(6000, 0);
  double covered = 0;
  for (int seed = 1; seed <= cohorts; ++seed) {
    const Graded train(400, seed);
    const Regressor model = Regressor::train(train.views, train.values);
    covered += mean_over(model.predict({test.views[1], test.views[2]}),
                         [&](const Prediction& one, auto i) {
                           return one.lower <= test.values[i] && test.values[i] <= one.upper;
                         });
  }
  EXPECT_NEAR(covered / cohorts, 0.9, 0.012);
}

TEST(Coverage, ALevelThatTheRowsCannotGiveHasNoEnds) {
  const Graded data(30, 1);
  const Regressor model = Regressor::train(data.views, data.values);
  const Classifier classifier = Classifier::train(data.views, planted_labels(30));
  for (const double level : {0.9, 0.99}) {
    Messages said, of_sets;
    (void)model.predict_table(data.views, {level}, said.run());
    (void)classifier.predict_table(data.views, {level}, of_sets.run());
    EXPECT_EQ(std::isinf(model.predict(data.views, {level})[0].upper), level > 0.95);
    EXPECT_EQ(said.warnings.find("at most 0.935") != std::string::npos, level > 0.95);
    EXPECT_EQ(of_sets.warnings.find("every class") != std::string::npos, level > 0.95);
  }
}

TEST(NewCohort, TimesInOtherUnitsAreNamed) {
  const Graded train(200, 1), test(100, 2);
  const SurvivalModel model = SurvivalModel::train(train.views, train.follow_ups);
  SampleInfo info = test.followed();
  EXPECT_THAT(evaluate(model, {test.views, info}).warnings, ::testing::IsEmpty());
  for (double& time : info.values) time *= 30;
  EXPECT_THAT(evaluate(model, {test.views, info}).warnings,
              ::testing::Contains(HasSubstr("units")));
}

TEST(NewCohort, ARowWithNoViewIsNotScoredByTheCohortsOwnMean) {
  const Graded train(200, 1);
  Graded test(100, 2);
  for (double& value : test.values) value += 50;
  const Regressor model = Regressor::train(train.views, train.values);
  Rows second(100, Matrix::absent);
  second[0] = 0;
  const Evaluation scored = evaluate(
      model,
      {{test.views[0], {"weak", test.views[1].values.select_rows(second)}}, test.measured()});
  EXPECT_LT(scored.views[0]["missing"].value, -100);
}

}  // namespace
}  // namespace manyview::testing
