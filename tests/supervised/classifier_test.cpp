#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "cohort.hpp"
#include "dataset/schema.hpp"
#include "manyview/model_file.hpp"
#include "support/expect.hpp"

namespace manyview::testing {
namespace {

// Every seventh sample lacks the first view.
Views incomplete_cohort(std::size_t rows, std::uint64_t seed) {
  Views views = cohort(rows, seed);
  Rows kept = row_range(0, rows);
  for (std::size_t i = 0; i < rows; i += 7) kept[i] = Matrix::absent;
  views[0].values = views[0].values.select_rows(kept);
  return views;
}

class EachPreset : public ::testing::TestWithParam<Preset> {
 protected:
  static Classifier train(std::size_t threads, std::uint64_t seed = 0) {
    return Classifier::train(incomplete_cohort(300, 1), planted_labels(300),
                             {.preset = GetParam(), .seed = seed, .epochs = 60, .hidden = {80}},
                             {.threads = threads});
  }
};

INSTANTIATE_TEST_SUITE_P(Classifier, EachPreset,
                         ::testing::Values(Preset::recommended, Preset::paper));

TEST_P(EachPreset, LearnsFromIncompleteSamples) {
  Views views = incomplete_cohort(600, 2);
  if (GetParam() == Preset::paper) views.pop_back();  // it would give the view of noise a full vote
  EXPECT_GT(accuracy(train(2).predict(views)), 0.8);
}

TEST_P(EachPreset, TheSeedDecidesTheBitsAndThreadsDoNot) {
  const std::string alone = to_bytes(train(1));
  EXPECT_TRUE(alone == to_bytes(train(2)));  // which take whole networks
  EXPECT_TRUE(alone == to_bytes(train(7)));  // which share each network
  EXPECT_FALSE(alone == to_bytes(train(3, 1)));
}

TEST_P(EachPreset, ARowGetsTheSameAnswerInAnyBatch) {
  const Classifier model = train(2);
  const Views views = incomplete_cohort(130, 2);
  const Predictions together = model.predict(views);
  Predictor predictor(model);
  for (std::size_t i = 0; i < together.size(); ++i) {
    const Predictions alone = model.predict(dataset::select_rows(views, {&i, 1}));
    const auto first = i % 7 == 0 ? std::span<const float>() : views[0].values.row(i);
    for (const Prediction& other :
         {alone[0], predictor.predict({first, views[1].values.row(i), views[2].values.row(i)})}) {
      ASSERT_TRUE(std::ranges::equal(other.probabilities, together[i].probabilities));
      ASSERT_TRUE(std::ranges::equal(other.trust, together[i].trust));
      ASSERT_EQ(other.vacuity, together[i].vacuity);
    }
  }
}

TEST_P(EachPreset, TheCallbackCancels) {
  const manyview::Run stop{.on_progress = [](const Progress&) { return false; }};
  EXPECT_THROW(
      (void)Classifier::train(cohort(90, 1), planted_labels(90), {.preset = GetParam()}, stop),
      Cancelled);
}

TEST_P(EachPreset, ADivergingRunIsAnError) {
  const auto train = [] {
    return Classifier::train(cohort(90, 1), planted_labels(90),
                             {.preset = GetParam(), .learning_rate = 1e20});
  };
  EXPECT_THAT(train, ::testing::ThrowsMessage<Error>(::testing::HasSubstr("diverged")));
}

TEST(Classifier, RefusesBadInputByName) {
  const Views views = cohort(30, 1);
  const Labels labels = planted_labels(30);
  expect_refused([&] { return Classifier::train({views[0], cohort(31, 1)[1]}, labels); },
                 {"'right'", "31", "30"});
  expect_refused([&] { return Classifier::train(views, Labels(30, "a")); }, {"one class"});
  expect_refused([&] { return Classifier::train(views, labels, {}, {}, Labels(30, "ward")); },
                 {"one group"});
  const View wild{"wild", Matrix(3, 1, {1, INFINITY, 2})};
  expect_refused([&] { return Classifier::train({wild}, planted_labels(3)); },
                 {"'wild'", "row 2", "infinite"});
}

TEST(Classifier, AClassOfOneTrainsWithAWarning) {
  Labels labels = planted_labels(60);
  labels[5] = "rare";
  Messages said;
  const Classifier model = Classifier::train(cohort(60, 1), labels, {.hidden = {16}}, said.run());
  EXPECT_EQ(model.classes().back(), "rare");
  EXPECT_NE(said.warnings.find("'rare'"), std::string::npos);
}

TEST(Classifier, BalancedWeightsRaiseTheRecallOfARareClass) {
  Labels labels = planted_labels(600);
  for (std::size_t i = 60; i < 600; i += 3) labels[i].clear();
  const auto recall = [&](const ClassWeight& weight) {
    const Classifier model =
        Classifier::train({cohort(600, 1)[0]}, labels, {.hidden = {16}, .class_weight = weight});
    return 3 * mean_of(model.predict({cohort(900, 2)[0]}),
                       [](const Prediction& p, auto k) { return k == 0 && p.label == k; });
  };
  EXPECT_GT(recall({.balanced = true}), recall({}) + 0.1);
}

TEST(Classifier, GroupsKeepRepeatsFromFlatteringTheSummary) {
  const Matrix patients = cohort(60, 1)[2].values;
  Random random(2);
  std::vector<float> values;
  Labels labels, groups;
  for (std::size_t i = 0; i < 240; ++i) {
    for (const float x : patients.row(i / 4)) values.push_back(x + 0.01F * random.normal());
    labels.push_back(std::to_string(i / 4 % 3));
    groups.push_back(std::to_string(i / 4));
  }
  const Views junk = {{"junk", Matrix(240, patients.cols(), values)}};
  Labels apart;
  for (std::size_t i = 0; i < 240; ++i) apart.push_back(std::to_string(i));
  EXPECT_GT(*Classifier::train(junk, labels, {.hidden = {32}}, {}, apart).summary().score, 0.8);
  EXPECT_LT(*Classifier::train(junk, labels, {.hidden = {32}}).summary().score, 0.5);
  EXPECT_LT(*Classifier::train(junk, labels, {.hidden = {32}}, {}, groups).summary().score, 0.5);
}

// Two views of a Gaussian blob for each class, and the accuracy of `paper` on fresh rows of them.
double papers_accuracy(const std::vector<std::size_t>& classes, float noise, const Run& run) {
  constexpr std::size_t width = 24;
  Labels labels;
  for (const std::size_t k : classes) labels.push_back(std::to_string(k));
  Random random(1);
  const auto draw = [&] {
    Views views;
    for (std::size_t v = 0; v < 2; ++v) {
      std::vector<float> cells;
      for (const std::size_t k : classes) {
        Random centre(2 * k + v);
        for (std::size_t j = 0; j < width; ++j)
          cells.push_back(centre.normal() + noise * random.normal());
      }
      views.push_back({std::to_string(v), Matrix(classes.size(), width, cells)});
    }
    return views;
  };
  const Classifier model =
      Classifier::train(draw(), labels, {.preset = Preset::paper, .learning_rate = 1e-3}, run);
  const Predictions predictions = model.predict(draw());
  double correct = 0;
  for (std::size_t row = 0; row < labels.size(); ++row)
    correct += model.classes()[*predictions[row].label] == labels[row] ? 1 : 0;
  return correct / static_cast<double>(labels.size());
}

TEST(Classifier, ThePapersEvidenceSurvivesManyClasses) {
  std::vector<std::size_t> classes(480);
  for (std::size_t row = 0; row < classes.size(); ++row) classes[row] = row % 60;
  Messages said;
  EXPECT_GT(papers_accuracy(classes, 0.8F, said.run()), 0.9);
  EXPECT_EQ(said.warnings, "");
}

// BatchNorm gives every class's output one mean, which must not make the classes equally likely.
TEST(Classifier, ThePaperKeepsARareClassRare) {
  std::vector<std::size_t> classes(400);
  std::fill_n(classes.begin(), 20, 1);
  EXPECT_GT(papers_accuracy(classes, 30, {}), 0.85);
  EXPECT_GT(papers_accuracy(classes, 1, {}), 0.99);
}

TEST(Classifier, WarnsWhenThePapersEvidenceCollapses) {
  Messages said;
  (void)Classifier::train({cohort(300, 1)[2]}, planted_labels(300),
                          {.preset = Preset::paper,
                           .learning_rate = 0.03,
                           .activation = Activation::relu,
                           .kl_weight = 1000},
                          said.run());
  EXPECT_NE(said.warnings.find("collapsed"), std::string::npos);
}

}  // namespace
}  // namespace manyview::testing
