#include <gmock/gmock.h>

#include <set>

#include "cohort.hpp"
#include "manyview/manyview.hpp"
#include "store/safetensors.hpp"
#include "support/expect.hpp"
#include "support/graded.hpp"

namespace manyview::testing {
namespace {

// The kinds of expert that a model's file holds.
std::set<std::string> kinds_in(const Model& model) {
  const store::Archive archive = store::decode(to_bytes(model));
  std::set<std::string> kinds;
  for (const auto& [key, setting] : archive.settings) {
    if (key.starts_with("expert.") && key.ends_with(".kind"))
      kinds.insert(store::Reader(archive).text(key));
  }
  return kinds;
}

// Each text has one of its class's three words, and four of 180 that mean nothing.
View sparse_texts(std::size_t rows, std::uint64_t seed) {
  Random random(seed);
  std::vector<std::size_t> starts = {0};
  std::vector<std::uint32_t> words;
  for (std::size_t row = 0; row < rows; ++row) {
    words.push_back(3 * (row % 3) + random.below(3));
    for (std::size_t i = 0; i < 4; ++i) words.push_back(20 + 45 * i + random.below(45));
    starts.push_back(words.size());
  }
  return {"words", Matrix::sparse(200, starts, words, std::vector(words.size(), 1.0F))};
}

class OneExpert : public ::testing::TestWithParam<std::string> {
 protected:
  const TrainOptions alone{.batch_size = 32, .hidden = {16}, .experts = {GetParam()}};
};

INSTANTIATE_TEST_SUITE_P(Named, OneExpert,
                         ::testing::Values("network", "kernel", "linear", "trees"),
                         [](const auto& name) { return name.param; });

TEST_P(OneExpert, Classifies) {
  const Classifier model(
      from_bytes(to_bytes(Classifier::train(cohort(300, 1), planted_labels(300), alone))));
  EXPECT_EQ(kinds_in(model), std::set{GetParam()});
  EXPECT_EQ(model.options().experts, Labels{GetParam()});
  const Views test = cohort(600, 2);
  EXPECT_GT(accuracy(model.predict(test)), 0.88);
  EXPECT_GT(accuracy(model.predict({test[1]})), 0.73);
}

TEST_P(OneExpert, ClassifiesASparseView) {
  const Classifier words = Classifier::train({sparse_texts(240, 1)}, planted_labels(240), alone);
  EXPECT_EQ(kinds_in(words), std::set{GetParam()});
  EXPECT_GT(accuracy(words.predict({sparse_texts(300, 2)})), 0.95);
  const Classifier both =
      Classifier::train({sparse_texts(240, 1), cohort(240, 1)[0]}, planted_labels(240), alone);
  EXPECT_GT(accuracy(both.predict({sparse_texts(300, 2), cohort(300, 2)[0]})), 0.95);
  EXPECT_GT(accuracy(both.predict({sparse_texts(300, 2)})), 0.95);
}

TEST_P(OneExpert, ClassifiesMostlyUnlabelledRows) {
  const auto views = [](std::uint64_t seed) {
    return Views{planted_view("left", 240, 8, 4, Random(seed).fork(0)),
                 planted_view("right", 240, 8, 4, Random(seed).fork(1))};
  };
  Labels labels = planted_labels(60);
  labels.resize(240);
  const Classifier model = Classifier::train(views(1), labels, alone);
  EXPECT_TRUE(model.summary().recipe.embeds);
  EXPECT_EQ(kinds_in(model), std::set{GetParam()});
  EXPECT_GT(accuracy(model.predict(views(2))), 0.95);
}

TEST_P(OneExpert, PredictsAMeasurement) {
  const Graded train(600, 1), test(600, 2);
  const Regressor model(from_bytes(to_bytes(Regressor::train(train.views, train.values, alone))));
  EXPECT_EQ(kinds_in(model), std::set{GetParam()});
  const Scorecard scores = evaluate(model, {test.views, test.measured()}).overall;
  EXPECT_GT(scores["r_squared"].value, 0.85);  // the noise leaves 0.93
  EXPECT_NEAR(scores["interval_coverage"].value.value(), 0.9, 0.06);
}

TEST_P(OneExpert, PredictsSurvival) {
  const Graded train(300, 1), test(600, 2);
  const SurvivalModel model(
      from_bytes(to_bytes(SurvivalModel::train(train.views, train.follow_ups, alone))));
  EXPECT_EQ(kinds_in(model), std::set{GetParam()});
  const SampleInfo truth = test.followed();
  EXPECT_GT(evaluate(model, {test.views, truth}).overall["concordance"].value,
            concordance(test.signal, truth.values, truth.statuses) - 0.04);
}

TEST(NamedExperts, ThatCannotServeAreRefused) {
  const Graded data(30, 1);
  const auto with = [&](const SampleInfo& info, const TrainOptions& options) {
    return [=, &data] { return SupervisedModel::train({data.views, info}, options); };
  };
  expect_refused(with(data.measured(), {.experts = {"discriminant"}}),
                 {"no expert 'discriminant' for this outcome"});
  const SampleInfo classes = classes_of(planted_labels(30));
  expect_refused(with(classes, {.experts = {"forest"}}),
                 {"no expert 'forest'", "'linear', 'network', 'kernel', 'discriminant', 'trees'"});
  expect_refused(with(classes, {.preset = Preset::paper, .experts = {"network"}}),
                 {"'paper'", "drop the experts"});
  expect_refused([&] { return evaluate({data.views, classes}, {.experts = {"forest"}}); },
                 {"no expert 'forest'"});
}

}  // namespace
}  // namespace manyview::testing
