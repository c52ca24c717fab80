#include "dataset/outcomes.hpp"
#include "manyview/manyview.hpp"
#include "metrics/outcome_metrics.hpp"
#include "outcome/outcome.hpp"
#include "support/expect.hpp"
#include "support/graded.hpp"

namespace manyview::testing {
namespace {

double concordance(const SurvivalModel& model, const Views& views, const Graded& truth) {
  const Predictions answers = model.predict(views);
  std::vector<double> risks(answers.size());
  for (std::size_t i = 0; i < risks.size(); ++i) risks[i] = answers[i].risk;
  return *metrics::harrell_concordance(truth.follow_ups, risks).value;
}

double best_concordance(const Graded& data) {
  return *metrics::harrell_concordance(data.follow_ups, data.signal).value;
}

TEST(Survival, RanksAndGivesTheTrueCurves) {
  const Graded train(500, 1), test(1000, 2);
  const SurvivalModel model(
      from_bytes(to_bytes(SurvivalModel::train(train.views, train.follow_ups))));
  EXPECT_GT(concordance(model, test.views, test), best_concordance(test) - 0.02);
  const Predictions answers = model.predict(test.views);
  const double error = mean_over(answers, [&](const Prediction& answer, std::size_t i) {
    return std::abs(model.survival(answer.risk, 8) - std::exp(-0.8 * std::exp(test.signal[i])));
  });
  EXPECT_LT(error, 0.07);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const auto median = answers[i].median_time;
    ASSERT_EQ(model.survival(answers[i].risk, median.value_or(model.times().back())) <= 0.5,
              median.has_value());
    ASSERT_GT(model.survival(answers[i].risk, median.value_or(model.times().back()) - 0.5), 0.5);
  }
}

TEST(Survival, FewClinicalColumnsDoNotDrownAmongThousandsOfGenes) {
  Graded train(150, 1), test(500, 2);
  const double alone =
      concordance(SurvivalModel::train({train.views[0]}, train.follow_ups), {test.views[0]}, test);
  const SurvivalModel model = SurvivalModel::train(
      {train.views[0], planted_view("genes", 150, 3000, 0, Random(3))}, train.follow_ups);
  EXPECT_GT(
      concordance(model, {test.views[0], planted_view("genes", 500, 3000, 0, Random(4))}, test),
      alone - 0.01);
  EXPECT_GT(alone, 0.68);
}

TEST(Survival, OneEventIsEnoughToAnswer) {
  Graded data(40, 1);
  for (FollowUp& follow_up : data.follow_ups) follow_up.event = false;
  expect_refused([&] { return SurvivalModel::train(data.views, data.follow_ups); }, {"censored"});
  data.follow_ups[5] = {1, true};
  const SurvivalModel model = SurvivalModel::train(data.views, data.follow_ups);
  EXPECT_NEAR(model.survival(0, 15), 0.975, 0.02);  // Kaplan and Meier's
  EXPECT_TRUE(std::isnan(model.survival(0, 31)));
  data.follow_ups[2].time = -1;
  expect_refused([&] { return SurvivalModel::train(data.views, data.follow_ups); },
                 {"number 3", "negative"});
}

TEST(Survival, AStatusIsNeverGuessed) {
  const auto events = [](const Labels& statuses, const std::string& event_value = {}) {
    std::string found;
    for (const FollowUp& one :
         dataset::to_follow_ups(std::vector(statuses.size(), 1.0), statuses, event_value, {})) {
      found += std::isnan(one.time) ? "?" : std::to_string(static_cast<int>(one.event));
    }
    return found;
  };
  EXPECT_EQ(events({"1", "0.0", "TRUE", "no", "Dead", "0:LIVING", "1:Recurred", ""}), "1010101?");
  EXPECT_EQ(events({"1", "2", "2.0"}, "2"), "011");
  for (const char* unclear : {"2", "relapse", "1:LIVING"}) {
    expect_refused([&] { return events({"1", unclear}); }, {"number 2", unclear});
  }
}

TEST(OrderedTargets, GradientsMatchFiniteDifferences) {
  const Graded data(30, 1);
  const Rows rows = row_range(0, 30);
  for (const SampleInfo& info : {data.measured(), data.followed()}) {
    const auto target = outcome::kind_of(info.task).target(info, rows, {}, {});
    for (const std::size_t row : rows) {
      float slope = 0;
      const auto loss = [&](float opinion) {
        return target->pool_loss(row, {&opinion, 1}, {&slope, 1});
      };
      const float opinion = 0.27F * static_cast<float>(row) - 4;
      const double expected = (loss(opinion + 0.004F) - loss(opinion - 0.004F)) / 0.008;
      (void)loss(opinion);
      EXPECT_NEAR(slope, expected, 0.004 * (1 + std::abs(expected)));
    }
  }
}

}  // namespace
}  // namespace manyview::testing
