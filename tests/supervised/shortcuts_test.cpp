// Studies in which a model could score well for a wrong reason.

#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "manyview/model_file.hpp"
#include "supervised/cohort.hpp"
#include "supervised/train.hpp"
#include "support/expect.hpp"
#include "support/graded.hpp"

namespace manyview::testing {
namespace {

using ::testing::HasSubstr;
using Cell = std::function<float(std::size_t row, std::size_t column, float value)>;

View with_cells(View view, const Cell& cell) {
  std::vector<float> values;
  for (std::size_t row = 0; row < view.values.rows(); ++row) {
    for (std::size_t j = 0; const float x : view.values.row(row))
      values.push_back(cell(row, j++, x));
  }
  view.values = Matrix(view.values.rows(), view.values.cols(), values);
  return view;
}

std::size_t groups_found(const Views& views, const Labels& labels) {
  const supervised::Training training(views, classes_of(labels), {}, {});
  return training.groups.empty() ? labels.size()
                                 : std::set(training.groups.begin(), training.groups.end()).size();
}

// Row i is of patient i % `patients`, with `noise` of its own.
View visits(std::size_t rows, std::size_t patients, std::size_t width, float noise) {
  const View own = planted_view("", patients, width, 0, Random(1));
  return with_cells(
      planted_view("assay", rows, width, 0, Random(2)),
      [&](auto row, auto j, float x) { return own.values.row(row % patients)[j] + noise * x; });
}

TEST(RelatedRows, ReplicatesAreFoundAnywhereInTheTable) {
  const Labels labels = planted_labels(180);
  EXPECT_EQ(groups_found({visits(180, 60, 30, 0.2F)}, labels), 60);
  EXPECT_EQ(groups_found({visits(180, 90, 400, 0.8F)}, labels), 90);
  EXPECT_EQ(groups_found({visits(180, 15, 30, 0.2F)}, labels), 15);
  EXPECT_EQ(groups_found({visits(180, 171, 30, 0.1F)}, labels), 171);
  EXPECT_EQ(groups_found({cohort(180, 1)[0], visits(180, 60, 4, 0)}, labels), 60);
}

TEST(RelatedRows, FlagsTailsAndTightClassesAreNoReplicates) {
  const View noise = planted_view("a", 180, 12, 0, Random(1));
  for (const Cell& cell : std::initializer_list<Cell>{
           [](auto, auto, float x) { return x; },
           [](auto, auto, float x) { return std::exp(2 * x); },
           [](auto, auto, float x) { return x > 1; },
           [](auto, auto j, float x) { return j < 3 ? x : static_cast<float>(x > 1.8F); },
           [](auto row, auto j, float x) { return row % 40 == 0 && j > 1 ? NAN : x; }})
    EXPECT_EQ(groups_found({with_cells(noise, cell)}, planted_labels(180)), 180);
  Labels people;
  for (std::size_t row = 0; row < 180; ++row) people.push_back(std::to_string(row % 30));
  EXPECT_EQ(groups_found({visits(180, 30, 30, 0.2F)}, people), 180);
}

TEST(Shortcuts, WhoHasAViewIsNotLearnt) {
  const Views test = cohort(900, 0);
  for (const std::size_t others : {10, 1000}) {  // one in so many has it, beside all of class 'a'
    double cost = 0;  // over several cohorts, since noise passes for a signal now and then
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
      const Views train = cohort(300, seed);
      const View junk = with_cells(train[2], [&](auto row, auto, float x) {
        return row % 3 == 0 || (row + 1) % others == 0 ? x : NAN;
      });
      Messages said;
      const Classifier model =
          Classifier::train({train[0], junk}, planted_labels(300), {}, said.run());
      cost +=
          (accuracy(model.predict({test[0]})) - accuracy(model.predict({test[0], test[2]}))) / 5;
      EXPECT_THAT(others == 10 ? said.notes : said.warnings, HasSubstr("has 'junk'"));
    }
    EXPECT_LT(cost, 0.01);
  }
}

TEST(Shortcuts, AViewThatMostlyHighValuesHaveStillHelps) {
  Graded train(500, 1);
  const Graded test(1000, 2);
  train.views[1] = with_cells(train.views[1], [&](auto row, auto, float x) {
    return train.values[row] > 0 || row % 4 == 0 ? x : NAN;
  });
  const Predictions answers = Regressor::train(train.views, train.values).predict(test.views);
  const auto error = [&](const Prediction& answer, auto i) {
    return answer.value - test.signal[i];
  };
  EXPECT_NEAR(mean_over(answers, error), 0, 0.08);
  EXPECT_LT(mean_over(answers, [&](const auto& one, auto i) { return std::pow(error(one, i), 2); }),
            0.15);  // 0.25 without the view
}

// Few reads of 200 genes, of which the first three are up in one class each.
View counts(std::size_t rows, std::uint64_t seed, float depth_of_first_class) {
  Random random(seed);
  return with_cells(
      planted_view("rna", rows, 200, 3, random.fork(0)), [&](auto row, auto j, float x) {
        const float depth =
            (row % 3 == 0 ? depth_of_first_class : 1) * std::exp(Random(row).normal() / 4);
        float left = depth * std::exp(x / 2 + (j < 3 ? 3 : Random(j).normal())), count = -1;
        for (; left > 0; ++count) left += std::log(1 - random.uniform());
        return count;
      });
}

TEST(Shortcuts, TheDepthOfCountsIsNotLearnt) {
  Messages said;
  const Classifier model =
      Classifier::train({counts(150, 1, 4)}, planted_labels(150), {}, said.run());
  EXPECT_THAT(said.notes, HasSubstr("the depth follows the outcome"));
  const double clean = accuracy(
      Classifier::train({counts(150, 1, 1)}, planted_labels(150)).predict({counts(600, 2, 1)}));
  EXPECT_GT(accuracy(model.predict({counts(600, 2, 1)})), clean - 0.04);

  const View row = counts(1, 3, 1);
  const View doubled = with_cells(row, [](auto, auto, float x) { return 2 * x; });
  EXPECT_EQ(Predictor(Classifier(from_bytes(to_bytes(model))))
                .predict({doubled.values.row(0)})
                .confidence,
            model.predict({row})[0].confidence);
}

TEST(Shortcuts, TotalsOfSparseCountsAreNamedWhenTheyFollowTheOutcome) {
  for (const float depth : {1.0F, 4.0F}) {
    const View sparse = with_cells(counts(150, 1, depth), [](auto row, auto j, float x) {
      return (row / 3 + j) % 16 == 0 ? x : 0;
    });
    Messages said;
    (void)Classifier::train({sparse}, planted_labels(150), {.epochs = 2}, said.run());
    EXPECT_EQ(said.warnings.find("row totals") != std::string::npos, depth > 1);
  }
}

TEST(FarCells, CountAsMissingAndAShiftedColumnIsNamed) {
  const Classifier model = Classifier::train({cohort(200, 1)[0]}, planted_labels(200));
  const View test = cohort(100, 2)[0];
  const auto with_second = [&](float gain, float shift) {
    return with_cells(test, [&](auto, auto j, float x) { return j == 1 ? gain * x + shift : x; });
  };
  Messages clean, far, near;
  (void)model.predict({test}, {}, clean.run());
  EXPECT_EQ(clean.notes + clean.warnings, "");
  const View other_units = with_second(10, 100);
  const Predictions given = model.predict({other_units}, {}, far.run());
  const Predictions without = model.predict({with_second(NAN, 0)});
  Predictor predictor(model);
  for (std::size_t i = 0; i < given.size(); ++i) {
    ASSERT_EQ(given[i].confidence, without[i].confidence);
    ASSERT_EQ(predictor.predict({other_units.values.row(i)}).confidence, given[i].confidence);
  }
  EXPECT_THAT(far.warnings, HasSubstr("count as missing: '2'"));
  (void)model.predict({with_second(0.1F, -3)}, {}, near.run());
  EXPECT_THAT(near.warnings, HasSubstr("outside its range in training: '2'"));
}

TEST(FarCells, ALongTailAndARareFlagAreKept) {
  const Cell cell = [](auto, auto j, float x) {
    return j < 6 ? std::exp(x) : static_cast<float>(x > 1.8F);
  };
  const Classifier model =
      Classifier::train({with_cells(cohort(90, 1)[0], cell)}, planted_labels(90));
  const auto& intake = model.fit<supervised::Model>()->ensemble.intakes[0];
  Buffer rows = to_buffer(with_cells(cohort(500, 2)[0], cell).values);
  std::size_t far = 0;
  for (std::size_t i = 0; i < rows.rows(); ++i) far += intake.apply(rows.row(i));
  EXPECT_LE(far, 2);
}

TEST(Trust, WholeRowsKeepItAfterTrainingOnGappyOnes) {
  Random random(3);
  const View gappy = with_cells(
      cohort(400, 1)[1], [&](auto, auto, float x) { return random.uniform() < 0.5F ? NAN : x; });
  const Predictions answers =
      Classifier::train({gappy}, planted_labels(400)).predict({cohort(500, 2)[1]});
  EXPECT_LT(mean_of(answers, [](const Prediction& one, auto) { return one.trust[0] < 0.5F; }),
            0.02);
}

}  // namespace
}  // namespace manyview::testing
