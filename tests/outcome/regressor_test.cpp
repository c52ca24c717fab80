#include "manyview/manyview.hpp"
#include "support/expect.hpp"
#include "support/graded.hpp"

namespace manyview::testing {
namespace {

double squared_error(const Predictions& answers, std::span<const double> truths) {
  return mean_over(answers, [&](const Prediction& answer, std::size_t i) {
    return std::pow(answer.value - truths[i], 2);
  });
}

double coverage(const Predictions& answers, std::span<const double> truths) {
  return mean_over(answers, [&](const Prediction& answer, std::size_t i) {
    return answer.lower <= truths[i] && truths[i] <= answer.upper;
  });
}

double width(const Predictions& answers) {
  return mean_over(answers,
                   [](const Prediction& answer, auto) { return answer.upper - answer.lower; });
}

TEST(Regressor, IntervalsCoverAndWidenWithoutTheTellingView) {
  const Graded train(400, 1), test(2000, 2);
  const Regressor model = Regressor::train(train.views, train.values);
  const Predictions whole = model.predict(test.views), weak = model.predict({test.views[1]});
  EXPECT_LT(squared_error(whole, test.values), 0.14);  // the noise alone is 0.09
  EXPECT_NEAR(coverage(whole, test.values), 0.9, 0.04);
  EXPECT_NEAR(coverage(model.predict(test.views, {.coverage = 0.5}), test.values), 0.5, 0.06);
  EXPECT_NEAR(coverage(weak, test.values), 0.9, 0.05);
  EXPECT_GT(width(weak), 2 * width(whole));
  EXPECT_GT(weak[0].vacuity, whole[0].vacuity + 0.3);
  EXPECT_LT(model.summary().sources[2].weight, 0.05);
}

// Three views that measure one thing share the weight, yet each must give most of the value alone.
TEST(Regressor, OneOfSeveralRedundantViewsIsShrunkLittle) {
  const auto draw = [](std::size_t rows, std::uint64_t seed) {
    Graded data(rows, seed);
    Random random(seed);
    for (View& view : data.views) {
      std::vector<float> cells;
      cells.reserve(3 * rows);
      for (std::size_t at = 0; at < 3 * rows; ++at)
        cells.push_back(static_cast<float>(data.signal[at / 3]) + 0.3F * random.normal());
      view.values = Matrix(rows, 3, std::move(cells));
    }
    return data;
  };
  const Graded train = draw(300, 1), test = draw(1000, 2);
  const Regressor model = Regressor::train(train.views, train.values);
  for (const View& view : test.views)  // 0.12 is the least possible, and 1.34 the variance
    EXPECT_LT(squared_error(model.predict({view}), test.values), 0.25) << view.name;
}

TEST(Regressor, ADrownedViewCountsAsMissing) {
  const Graded train(300, 1), test(300, 2);
  const Regressor model = Regressor::train(train.views, train.values);
  Views drowned = test.views;
  drowned[1] = planted_view("weak", 300, 8, 0, Random(9));
  drowned[1].values = Matrix::generate(300, 8, [noise = drowned[1].values](auto row, auto out) {
    std::ranges::transform(noise.row(row), out.begin(), [](float value) { return 10 * value; });
  });
  const Predictions answers = model.predict(drowned);
  EXPECT_LT(mean_over(answers, [](const Prediction& answer, auto) { return answer.trust[1]; }),
            0.05);
  EXPECT_LT(squared_error(answers, test.values),
            1.05 * squared_error(model.predict({test.views[0]}), test.values));
}

TEST(Regressor, ASkewedOutcomeGetsWiderIntervalsWhereItIsLarge) {
  Graded train(500, 1), test(1000, 2);
  for (Graded* data : {&train, &test}) {
    for (double& value : data->values) value = std::exp(value / 2);
  }
  const Predictions answers = Regressor::train(train.views, train.values).predict(test.views);
  EXPECT_NEAR(coverage(answers, test.values), 0.9, 0.04);
  const double trend = mean_over(answers, [&](const Prediction& answer, std::size_t i) {
    return (answer.upper - answer.lower) * test.signal[i];
  });
  EXPECT_GT(trend, 0.1 * width(answers));
}

TEST(Regressor, AWildOutcomeIsNamedAndUnknownOnesAreLeftOut) {
  Graded train(300, 1);
  const Graded test(300, 2);
  train.values[7] = -9999;
  std::fill_n(train.values.begin() + 100, 50, NAN);
  Messages messages;
  const Regressor model = Regressor::train(train.views, train.values, {}, messages.run());
  EXPECT_NE(messages.warnings.find("-9999 of sample number 8"), std::string::npos);
  EXPECT_EQ(model.summary().unlabelled_rows, 50U);
  EXPECT_LT(squared_error(model.predict(test.views), test.values), 0.2);
}

TEST(Regressor, NoiseIsCalledNoiseAndStillCovered) {
  const Graded train(120, 1), test(1000, 2);
  Messages messages;
  const Regressor model = Regressor::train(train.views, Graded(120, 3).values, {}, messages.run());
  EXPECT_NE(messages.warnings.find("chance"), std::string::npos);
  EXPECT_GT(coverage(model.predict(test.views), Graded(1000, 4).values), 0.83);
}

TEST(Regressor, NetworksServeThousandsOfRows) {
  const Graded train(2600, 1), test(1000, 2);
  const Regressor model =
      Regressor::train(train.views, train.values, {.epochs = 10, .hidden = {16}});
  EXPECT_FALSE(model.summary().curves.empty());
  EXPECT_LT(squared_error(model.predict(test.views), test.values), 0.11);
}

TEST(Regressor, GivesTheSameBitsByAnyRoute) {
  const Graded data(90, 1);
  const Regressor model = Regressor::train(data.views, data.values, {}, {.threads = 1});
  const std::string bytes = to_bytes(model);
  EXPECT_EQ(to_bytes(Regressor::train(data.views, data.values, {}, {.threads = 3})), bytes);
  const Predictions answers = model.predict({data.views[0], data.views[1]});
  RegressionPredictor predictor(Regressor{from_bytes(bytes)});
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const Prediction one =
        predictor.predict({data.views[0].values.row(i), data.views[1].values.row(i), {}});
    ASSERT_EQ(std::tuple(one.value, one.lower, one.upper),
              std::tuple(answers[i].value, answers[i].lower, answers[i].upper));
  }
  EXPECT_TRUE(std::isnan(predictor.predict({{}, {}, {}}).value));
  expect_refused([&] { return SurvivalModel(from_bytes(bytes)); }, {"regressor"});
}

TEST(Regressor, ExplainsByThePlantedColumns) {
  const Graded data(300, 1);
  const auto [overall, sides, effect_name] =
      explain(Regressor::train(data.views, data.values), data.views);
  EXPECT_EQ(overall.columns[0].view + overall.columns[0].column, "strong1");
  EXPECT_EQ(overall.columns[1].view + overall.columns[1].column, "weak1");
  EXPECT_LT(overall.columns[2].contribution, overall.columns[1].contribution / 4);
}

TEST(Regressor, RefusesWhatCannotBeLearnt) {
  const Graded data(20, 1);
  std::vector<double> values(20, 4.5);
  expect_refused([&] { return Regressor::train(data.views, values); }, {"4.5", "constant"});
  values[3] = INFINITY;
  expect_refused([&] { return Regressor::train(data.views, values); }, {"number 4", "infinite"});
  values.pop_back();
  expect_refused([&] { return Regressor::train(data.views, values); }, {"19", "20 rows"});
}

}  // namespace
}  // namespace manyview::testing
