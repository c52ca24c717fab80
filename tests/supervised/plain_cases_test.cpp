// Cases whose right answer is plain.

#include <gmock/gmock.h>

#include "manyview/manyview.hpp"
#include "support/expect.hpp"
#include "support/graded.hpp"

namespace manyview::testing {
namespace {

template <class Formula>
std::vector<double> each_row(std::size_t rows, const Formula& formula) {
  std::vector<double> values(rows);
  for (std::size_t i = 0; i < rows; ++i) values[i] = formula(i);
  return values;
}

float cell(const View& view, std::size_t row, std::size_t column = 0) {
  return view.values.row(row)[column];
}

TEST(PlainCases, AStraightLineIsFollowedToItsEnds) {
  const Graded train(300, 1), test(4000, 2);
  const Predictions answers = Regressor::train(train.views, train.values).predict(test.views);
  double far = 0, covered = 0, squares = 0;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (std::abs(test.signal[i]) < 2 * std::sqrt(1.25)) continue;
    far += 1;
    covered += answers[i].lower <= test.values[i] && test.values[i] <= answers[i].upper ? 1 : 0;
    squares += std::pow(answers[i].value - test.signal[i], 2);
  }
  EXPECT_GT(covered / far, 0.82);
  EXPECT_LT(std::sqrt(squares / far), 0.3) << "the noise of one outcome";
}

TEST(PlainCases, AConcentrationIsLearntInLogarithmsAndNeverNegative) {
  const Graded train(300, 1), test(1000, 2);
  const auto amounts = each_row(300, [&](auto i) { return std::exp(1.5 * train.values[i]); });
  const Regressor model(from_bytes(to_bytes(Regressor::train(train.views, amounts))));
  const Predictions answers = model.predict(test.views);
  for (std::size_t i = 0; i < answers.size(); ++i) ASSERT_GE(answers[i].lower, 0);
  const auto error = [&](const Prediction& answer, std::size_t i) {
    return std::abs(std::log(answer.value) - 1.5 * test.signal[i]);
  };
  EXPECT_LT(mean_over(answers, error), 0.25);
}

TEST(PlainCases, OneOfManyAlikeViewsIsNotPulledToTheMean) {
  const Graded data(400, 1);
  Random random(2);
  Views views;
  for (int v = 0; v < 8; ++v) {
    const auto noisy =
        each_row(800, [&](auto i) { return data.signal[i / 2] + 0.4 * random.normal(); });
    views.push_back(
        {std::to_string(v), Matrix(400, 2, std::vector<float>(noisy.begin(), noisy.end()))});
  }
  const Regressor model = Regressor::train(views, data.values);
  for (int v = 1; v < 8; ++v) views[v].values = Matrix(400, 2, std::vector(800, NAN));
  const Predictions answers = model.predict(views);
  const double slope =
      mean_over(answers, [&](const Prediction& p, auto i) { return p.value * data.values[i]; }) /
      mean_over(answers, [](const Prediction& p, auto) { return p.value * p.value; });
  EXPECT_NEAR(slope, 1, 0.15);
}

TEST(PlainCases, AnInteractionOfTwoViewsIsFoundAmongIdleColumns) {
  const auto draw = [](std::uint64_t seed) {
    const Views views = {planted_view("a", 3000, 30, 0, Random(seed).fork(0)),
                         planted_view("b", 3000, 30, 0, Random(seed).fork(1))};
    Labels labels;
    for (std::size_t i = 0; i < 3000; ++i)
      labels.emplace_back(cell(views[0], i, 11) * cell(views[1], i, 4) > 0 ? "1" : "0");
    return std::pair(views, labels);
  };
  const auto train = draw(1), test = draw(2);
  const auto is_right = [&](const Prediction& answer, std::size_t i) {
    return std::to_string(*answer.label) == test.second[i] ? 1.0 : 0.0;
  };
  EXPECT_GT(mean_over(Classifier::train(train.first, train.second).predict(test.first), is_right),
            0.95);
}

TEST(PlainCases, AModelHasAVoterOrAWarning) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const float strength = 0.1F * static_cast<float>(seed % 8);
    Messages said;
    const Classifier model =
        Classifier::train({planted_view("weak", 120, 6, strength, Random(seed))},
                          planted_labels(120), {.seed = seed}, said.run());
    const bool has_voter = std::ranges::any_of(
        model.summary().sources, [](const auto& source) { return source.weight > 0; });
    EXPECT_TRUE(has_voter || said.warnings.find("chance") != std::string::npos) << seed;
  }
}

}  // namespace
}  // namespace manyview::testing
