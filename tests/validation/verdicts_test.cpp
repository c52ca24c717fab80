// Simulations of what `evaluate` claims. Each is seeded, and small enough to allow some slack.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "manyview/classifier.hpp"
#include "manyview/evaluate.hpp"
#include "support/expect.hpp"
#include "support/graded.hpp"

namespace manyview::testing {
namespace {

const TrainOptions tiny{.epochs = 10, .learning_rate = 0.03, .hidden = {8}};
const EvaluationOptions three_folds{.folds = 3, .repeats = 1};
const manyview::Run one_thread{.threads = 1};

struct Trial {
  std::size_t rows = 90;
  float shift = 0;         // of class "1" in the view "useful"
  std::size_t rarity = 2;  // one row in so many is of class "1"
  std::size_t copies = 1;  // rows of one patient, who has one label and one offset
};

struct Sampled {
  Views views;
  Labels labels, patients;

  Sampled(const Trial& trial, std::uint64_t seed) {
    Random random(seed);
    std::vector<float> useful, junk;
    for (std::size_t row = 0; row < trial.rows; ++row) {
      const std::size_t patient = row / trial.copies;
      const bool rare = patient % trial.rarity == 0;
      labels.emplace_back(rare ? "1" : "0");
      patients.push_back(std::to_string(patient));
      Random own = Random(seed).fork(patient);
      for (int column = 0; column < 3; ++column) {
        junk.push_back(own.normal() + 0.3F * random.normal());
        useful.push_back(own.normal() + 0.3F * random.normal() + (rare ? trial.shift : 0));
      }
    }
    views = {{"junk", Matrix(trial.rows, 3, junk)}, {"useful", Matrix(trial.rows, 3, useful)}};
  }

  [[nodiscard]] Evaluation evaluated(const EvaluationOptions& options = three_folds) const {
    return evaluate_classifier(views, labels, tiny, options, one_thread, patients);
  }
};

template <class Happens>
int times_in(int runs, const Happens& happens) {
  int times = 0;
  for (int seed = 0; seed < runs; ++seed) times += happens(seed) ? 1 : 0;
  return times;
}

TEST(Verdicts, NoiseRarelyBeatsChanceOrHasABestView) {
  for (const Trial trial :
       {Trial{}, Trial{.rows = 120, .rarity = 12}, Trial{.rows = 120, .copies = 6}}) {
    EXPECT_LE(times_in(20,
                       [&](int seed) {
                         const Verdicts verdicts = Sampled(trial, seed).evaluated().verdicts;
                         return verdicts.beats_chance || verdicts.best_view;
                       }),
              2)
        << trial.rarity << " " << trial.copies;
  }
}

TEST(Verdicts, ARareClassThatIsOnlyRankedBeatsChanceAndNamesItsView) {
  const Trial trial{.rows = 300, .shift = 0.9F, .rarity = 15};
  EXPECT_GE(times_in(8,
                     [&](int seed) {
                       return Sampled(trial, seed).evaluated().verdicts.best_view == "useful";
                     }),
            7);
}

TEST(Verdicts, NoiseRarelyPredictsAMeasurementOrSurvival) {
  EXPECT_LE(times_in(30,
                     [](int seed) {
                       const Graded data(60, seed);
                       const Views junk{data.views[0]};
                       const Graded other(60, seed + 100);
                       return evaluate({junk, seed % 2 == 0 ? other.measured() : other.followed()},
                                       {}, three_folds, one_thread)
                           .verdicts.beats_chance;
                     }),
            3);
}

// The truth is what the model of all the rows scores on a far larger cohort.
TEST(Verdicts, IntervalsCoverWithAndWithoutGroups) {
  const Sampled large({.rows = 3000, .shift = 1}, 999);
  for (const std::size_t copies : {1, 4}) {
    EXPECT_GE(times_in(20,
                       [&](int seed) {
                         const Sampled data({.rows = 120, .shift = 1, .copies = copies}, seed);
                         const Predictions answers =
                             Classifier::train(data.views, data.labels, tiny, one_thread,
                                               data.patients)
                                 .predict(large.views);
                         double truth = 0;
                         for (std::size_t i = 0; i < answers.size(); ++i)
                           truth += answers[i].label == 1 - i % 2 ? 1.0 / 3000 : 0;
                         const Score accuracy = data.evaluated().overall["accuracy"];
                         return accuracy.lower <= truth && truth <= accuracy.upper;
                       }),
              18)
        << copies;
  }
}

TEST(Verdicts, IntervalsOfASavedModelCoverAndAreNotIdle) {
  const Graded train(200, 1), large(4000, 2);
  const Regressor model = Regressor::train({train.views[0]}, train.values);
  const auto r_squared = [&](const Graded& data) {
    return evaluate(model, Cohort({data.views[0]}, data.measured()), {}, one_thread)
        .overall["r_squared"];
  };
  const double truth = *r_squared(large).value;
  const int covered = times_in(100, [&](int seed) {
    const Score score = r_squared(Graded(100, 10 + seed));
    return score.lower <= truth && truth <= score.upper;
  });
  EXPECT_GE(covered, 89);
  EXPECT_LE(covered, 99);
}

TEST(Verdicts, PermutationsGiveAPValue) {
  const EvaluationOptions options{.folds = 3, .repeats = 1, .permutations = 19};
  for (const std::size_t copies : {1, 3}) {
    const Verdicts real = Sampled({.shift = 2, .copies = copies}, 1).evaluated(options).verdicts;
    EXPECT_EQ(real.p_value, 0.05);
    EXPECT_TRUE(real.beats_chance);
    EXPECT_GT(Sampled({.copies = copies}, 1).evaluated(options).verdicts.p_value, 0.05);
  }
}

TEST(Verdicts, RetrainingFindsWhatAViewAdds) {
  Sampled data({.rows = 150, .shift = 1.5}, 1);
  const EvaluationOptions options{.folds = 3, .repeats = 1, .retrain = true};
  const Evaluation result = data.evaluated(options);
  EXPECT_LE(result.views[0]["gain"].lower.value(), 0);
  EXPECT_GT(result.views[1]["gain"].lower, 0);
  data.views.push_back({"copy", data.views[1].values});
  EXPECT_LT(data.evaluated(options).views[1]["gain"].upper.value(), *result.views[1]["gain"].lower);
}

}  // namespace
}  // namespace manyview::testing
