// Cohorts as they really are: rare classes, wild cells, few rows, gaps and noise.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "cohort.hpp"
#include "dataset/schema.hpp"
#include "manyview/evaluate.hpp"
#include "support/expect.hpp"

namespace manyview::testing {
namespace {

using ::testing::HasSubstr;

const TrainOptions quick = {.epochs = 20, .hidden = {24}};

// Gaussian noise, which `change(row, values)` may alter.
template <class Change>
View made_view(std::string name, std::size_t rows, std::size_t cols, Random random,
               const Change& change) {
  std::vector<float> values(rows * cols);
  for (float& value : values) value = random.normal();
  for (std::size_t row = 0; row < rows; ++row)
    change(row, std::span(values).subspan(row * cols, cols));
  return {std::move(name), Matrix(rows, cols, std::move(values))};
}

Views part(const Views& views, std::size_t begin, std::size_t end) {
  return dataset::select_rows(views, row_range(begin, end));
}

// Trains on the first rows. Returns the share of the others that it gets right.
double held_out_accuracy(const Views& views, const Labels& labels, std::size_t trained) {
  const Classifier model =
      Classifier::train(part(views, 0, trained), {labels.begin(), labels.begin() + trained}, quick);
  const Predictions answers = model.predict(part(views, trained, labels.size()));
  double right = 0;
  for (std::size_t i = 0; i < answers.size(); ++i)
    right += model.classes()[*answers[i].label] == labels[trained + i];
  return right / static_cast<double>(answers.size());
}

TEST(RareClass, ADistinctOneIsNeitherDistrustedNorOutvoted) {
  const auto cohort_of = [](std::size_t rows, std::size_t every, std::uint64_t seed) {
    Views views;
    for (std::size_t v = 0; v < 3; ++v) {
      views.push_back(
          made_view(std::to_string(v), rows, 10, Random(seed).fork(v), [&](auto row, auto x) {
            x[row % 3] += 3;
            for (float& value : x) value += v == 0 && row % every == 0 ? 5 : 0;
          }));
    }
    return views;
  };
  Labels labels = planted_labels(1500);
  for (std::size_t row = 0; row < labels.size(); row += 125) labels[row] = "rare";
  const Classifier model = Classifier::train(cohort_of(1500, 125, 1), labels, quick);
  const Predictions answers = model.predict(cohort_of(90, 1, 2));
  EXPECT_GT(mean_of(answers, [](const Prediction& p, auto) { return p.label == 3; }), 0.9);
  EXPECT_GT(mean_of(answers, [](const Prediction& p, auto) { return p.trust[0]; }), 0.9);
  const View drowned = made_view("0", 90, 10, Random(3), [](auto, auto x) {
    for (float& value : x) value *= 10;
  });
  EXPECT_LT(mean_of(model.predict({drowned}), [](const Prediction& p, auto) { return p.trust[0]; }),
            0.05);
}

TEST(RareClass, BalancedSetsCoverItAndTheScoreSaysWhatItIs) {
  const auto assay = [](std::size_t rows, std::size_t every, std::uint64_t seed) {
    return Views{made_view("a", rows, 8, Random(seed), [&](auto row, auto x) {
      for (float& value : x) value += row % every == 0 ? 0.6F : 0;
    })};
  };
  Labels labels(900, "miss");
  for (std::size_t row = 0; row < labels.size(); row += 12) labels[row] = "hit";
  const Classifier model = Classifier::train(assay(900, 12, 1), labels,
                                             {.hidden = {16}, .class_weight = {.balanced = true}});
  EXPECT_GT(mean_of(model.predict(assay(600, 1, 2)),
                    [](const Prediction& p, auto) { return p.in_set[0]; }),
            0.84);
  EXPECT_GT(mean_of(model.predict(assay(600, 600, 2)),
                    [](const Prediction& p, auto) { return p.in_set[1]; }),
            0.84);
  EXPECT_EQ(model.summary().score_name, "balanced accuracy");
  EXPECT_NEAR(*model.summary().score, 0.79, 0.06);  // Φ(0.6 √8 / 2) is 0.80
}

TEST(Interaction, OfTwoViewsSurvivesAWeakThird) {
  const auto unchanged = [](auto, auto) {};
  Views views = {made_view("a", 1200, 5, Random(1), unchanged),
                 made_view("b", 1200, 5, Random(2), unchanged)};
  Labels labels;
  for (std::size_t row = 0; row < 1200; ++row) {
    labels.emplace_back(views[0].values.row(row)[0] * views[1].values.row(row)[0] > 0 ? "same"
                                                                                      : "other");
  }
  views.push_back(made_view("c", 1200, 5, Random(3), [&](auto row, auto x) {
    for (float& value : x) value += labels[row] == "same" ? 0.35F : 0;
  }));
  EXPECT_GT(held_out_accuracy(views, labels, 700), 0.9);
}

TEST(Columns, WildCellsDoNotCostTheView) {
  const View view = made_view("a", 900, 10, Random(1), [](auto row, auto x) {
    x[0] = row == 5 || row == 50 || row == 100 ? -9999 : x[0] + 5 * static_cast<float>(row % 3);
  });
  EXPECT_GT(held_out_accuracy({view}, planted_labels(900), 300), 0.95);
}

TEST(Columns, OneMarkerAmongHundredsIsFound) {
  const View view = made_view("a", 800, 600, Random(1),
                              [](auto row, auto x) { x[77] += 4 * static_cast<float>(row % 3); });
  EXPECT_GT(held_out_accuracy({view}, planted_labels(800), 300), 0.93);
}

TEST(Columns, AnAgeBesideRareFlagsKeepsItsSize) {
  const View view = made_view("a", 900, 201, Random(1), [](auto row, auto x) {
    for (float& value : x.first(200)) value = value > 2 ? 1 : 0;
    x[200] = std::round(30 + 20 * static_cast<float>(row % 3) + 4 * x[200]);
  });
  EXPECT_GT(held_out_accuracy({view}, planted_labels(900), 300), 0.95);
}

TEST(Trust, HealthyRowsKeepItAfterFewTrainingRows) {
  const Classifier model =
      Classifier::train({planted_view("a", 24, 1000, 5, Random(1))}, planted_labels(24), quick);
  const Predictions answers = model.predict({planted_view("a", 300, 1000, 5, Random(2))});
  EXPECT_GT(mean_of(answers, [](const Prediction& p, auto) { return p.trust[0]; }), 0.95);
}

TEST(Trust, FallsWithTheCellsThatARowLacksAndSetsWiden) {
  const auto signal = [](std::size_t row, std::span<float> x) {
    for (std::size_t i = row % 3; i < x.size(); i += 3) x[i] += 1.2F;
  };
  const Classifier model =
      Classifier::train({made_view("a", 300, 21, Random(1), signal)}, planted_labels(300), quick);
  Random random(3);
  const Predictions answers =
      model.predict({made_view("a", 900, 21, Random(2), [&](auto row, auto x) {
        signal(row, x);
        for (float& value : x.subspan(1)) value = random.uniform() < 0.85F ? NAN : value;
      })});
  EXPECT_LT(mean_of(answers, [](const Prediction& p, auto) { return p.trust[0]; }), 0.4);
  EXPECT_GT(mean_of(answers, [](const Prediction& p, auto k) { return p.in_set[k]; }), 0.88);
}

TEST(Trust, AJunkViewLeavesADistrustedAnswerAlone) {
  const Views views = cohort(300, 1);
  const Classifier model = Classifier::train({views[0], views[2]}, planted_labels(300), quick);
  const View far = made_view("left", 300, 12, Random(2), [](auto row, auto x) {
    x[row % 3] += 3;
    std::ranges::fill(x.subspan(5), 9);
  });
  const Predictions alone = model.predict({far}), beside = model.predict({far, views[2]});
  for (std::size_t i = 0; i < alone.size(); ++i) {
    ASSERT_EQ(beside[i].confidence, alone[i].confidence);
    ASSERT_EQ(beside[i].vacuity, 1);
  }
}

// About nine such cohorts in ten get the warning. Which ones do depends on the build's rounding.
TEST(Honesty, ManyViewsOfNoiseAreCalledNoise) {
  constexpr std::size_t cohorts = 60;
  std::size_t warned = 0;
  double accuracy = 0;
  for (std::uint64_t seed = 0; seed < cohorts; ++seed) {
    Views views;
    while (views.size() < 20)
      views.push_back(
          planted_view(std::to_string(views.size()), 60, 10, 0, Random(seed).fork(views.size())));
    Messages said;
    accuracy +=
        *Classifier::train(views, planted_labels(60), {.epochs = 10, .hidden = {8}}, said.run())
             .summary()
             .score /
        cohorts;
    warned += said.warnings.find("better than chance") != std::string::npos ? 1 : 0;
  }
  EXPECT_GE(20 * warned, 19 * cohorts);
  EXPECT_NEAR(accuracy, 1.0 / 3, 0.025);
}

TEST(Honesty, IdenticalRowsStayInOneFold) {
  Rows copies;
  Labels labels;
  for (std::size_t i = 0; i < 180; ++i) {
    copies.push_back(i / 3);
    labels.push_back(std::to_string(i / 3 % 3));
  }
  const Views junk = dataset::select_rows({cohort(60, 1)[2]}, copies);
  Messages said;
  EXPECT_LT(*Classifier::train(junk, labels, quick, said.run()).summary().score, 0.55);
  EXPECT_THAT(said.warnings, HasSubstr("every view: 120, such as number 1 and number 2"));
  const Evaluation evaluation = evaluate_classifier(junk, labels, quick, {.repeats = 1});
  EXPECT_LT(*evaluation.overall["accuracy"].value, 0.55);
  EXPECT_EQ(evaluation.groups, 60);
}

TEST(Honesty, RowsOfAFewFlagsMayWellBeEqual) {
  const View flags = made_view("flags", 600, 6, Random(1), [](auto row, auto x) {
    x[row % 3] += 2;
    for (float& value : x) value = value > 1 ? 1 : 0;
  });
  Messages said;
  (void)Classifier::train({flags}, planted_labels(600), quick, said.run());
  EXPECT_EQ(said.warnings, "");
}

}  // namespace
}  // namespace manyview::testing
