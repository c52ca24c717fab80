#include <algorithm>
#include <cmath>

#include "cohort.hpp"
#include "support/expect.hpp"

namespace manyview::testing {
namespace {

View damaged(const View& view, const std::function<float(float)>& damage) {
  std::vector<float> values;
  for (std::size_t i = 0; i < view.values.rows(); ++i) {
    for (const float x : view.values.row(i)) values.push_back(damage(x));
  }
  return {view.name, Matrix(view.values.rows(), view.values.cols(), values)};
}

class Safety : public ::testing::Test {
 protected:
  const Classifier model = Classifier::train(cohort(900, 1), planted_labels(900), {.hidden = {32}});
  const Views test = cohort(1500, 2);
};

TEST_F(Safety, AJunkViewGetsNoWeight) {
  const std::vector<SourceSummary>& sources = model.summary().sources;
  EXPECT_EQ(sources[2].weight, 0);
  EXPECT_NEAR(*sources[2].score, 1.0 / 3, 0.06);
  EXPECT_GT(*sources[0].score, 0.75);
  EXPECT_GT(accuracy(model.predict(test)), 0.9);
  EXPECT_GT(accuracy(model.predict({test[1]})), 0.78);
}

TEST_F(Safety, ABrokenViewGetsNoTrustAndCountsAsMissing) {
  Random random(3);
  const std::function<float(float)> damages[] = {
      [&](float x) { return x + 10 * random.normal(); }, [](float) { return 0.0F; },
      [](float) { return 4.0F; }, [](float x) { return 1000 * x; }, [](float x) { return x + 9; }};
  const Predictions without = model.predict({test[0], test[2]});
  for (const auto& damage : damages) {
    Messages said;
    const Predictions broken =
        model.predict({test[0], damaged(test[1], damage), test[2]}, {}, said.run());
    for (std::size_t i = 0; i < broken.size(); ++i) {
      ASSERT_EQ(broken[i].trust[1], 0);
      ASSERT_EQ(broken[i].confidence, without[i].confidence);
    }
    EXPECT_NE(said.warnings.find("'right'"), std::string::npos);
  }
  EXPECT_GT(mean_of(without, [](const Prediction& p, auto) { return p.trust[0]; }), 0.98);
}

TEST_F(Safety, WithNoTrustedViewItAbstains) {
  const Predictions answers = model.predict({damaged(test[0], [](float x) { return 50 * x; })});
  const Prediction first = answers[0];
  EXPECT_TRUE(first.label);
  EXPECT_EQ(first.vacuity, 1);
  EXPECT_EQ(std::ranges::count(first.in_set, 1), 3);

  const Predictions blank = model.predict({damaged(test[0], [](float) { return NAN; })});
  EXPECT_FALSE(blank[0].label);
  EXPECT_FLOAT_EQ(blank[0].confidence, 1.0F / 3);
}

TEST_F(Safety, ConflictRisesWhenAViewIsAnotherSamples) {
  std::vector<std::size_t> next(1500);
  for (std::size_t i = 0; i < next.size(); ++i) next[i] = (i + 1) % next.size();
  const auto conflict = [&](const View& right) {
    return mean_of(model.predict({test[0], right}),
                   [](const Prediction& p, auto) { return p.conflict; });
  };
  EXPECT_GT(conflict({"right", test[1].values.select_rows(next)}), 2 * conflict(test[1]));
}

TEST_F(Safety, ConfidenceIsCalibratedAndSetsReachTheirCoverage) {
  for (const double coverage : {0.9, 0.95, 0.99}) {
    const Predictions answers = model.predict(test, {coverage});
    EXPECT_GE(mean_of(answers, [](const Prediction& p, auto k) { return p.in_set[k]; }),
              coverage - 0.02);
    const auto size = [](const Prediction& p, auto) { return std::ranges::count(p.in_set, 1); };
    EXPECT_LT(mean_of(answers, size), coverage < 0.99 ? 1.25 : 1.8);
    EXPECT_NEAR(mean_of(answers, [](const Prediction& p, auto) { return p.confidence; }),
                accuracy(answers), 0.025);
  }
}

TEST(Sets, TooFewRowsForTheLevelGiveEveryClass) {
  const Classifier model = Classifier::train(cohort(40, 1), planted_labels(40), {.hidden = {16}});
  const Predictions answers = model.predict(cohort(1, 2), {0.99});
  EXPECT_EQ(std::ranges::count(answers[0].in_set, 1), 3);
}

TEST(FewLabels, TheEmbeddingVotesButCarriesNoBrokenViewBackIn) {
  const Views views = {planted_view("left", 300, 8, 4, Random(1)),
                       planted_view("right", 300, 8, 4, Random(2))};
  Labels labels = planted_labels(15);
  labels.resize(300);
  const Classifier model = Classifier::train(views, labels, {.hidden = {32}});
  const auto& sources = model.summary().sources;
  const auto embedding = std::ranges::find(sources, "embedding", &SourceSummary::name);
  ASSERT_NE(embedding, sources.end());
  EXPECT_GT(embedding->weight, 0);
  EXPECT_GT(accuracy(model.predict(views)), 0.95);

  const Predictions without = model.predict({views[0]});
  const Predictions broken =
      model.predict({views[0], damaged(views[1], [](float x) { return -100 * x; })});
  for (std::size_t i = 0; i < 300; ++i) ASSERT_EQ(broken[i].confidence, without[i].confidence);
}

TEST(FewLabels, TheEmbeddingIsNotNarrowedForThem) {
  const auto hidden = [](std::size_t rows) {
    Labels labels = planted_labels(15);
    labels.resize(rows);
    const Views views = {planted_view("left", rows, 8, 4, Random(1)),
                         planted_view("right", rows, 8, 4, Random(2))};
    return Classifier::train(views, labels).options().hidden.front();
  };
  EXPECT_EQ(hidden(15), 64U);
  EXPECT_EQ(hidden(100), 256U);
}

}  // namespace
}  // namespace manyview::testing
