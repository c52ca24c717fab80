#include "manyview/explain.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "support/expect.hpp"
#include "support/planted.hpp"

namespace manyview {
namespace {

using testing::expect_refused;
using testing::planted_labels;
using testing::planted_view;

constexpr std::size_t rows = 150;

Views junk_and_genes(std::uint64_t seed) {
  return {planted_view("junk", rows, 30, 0, Random(seed)),
          planted_view("genes", rows, 40, 3, Random(seed + 100))};
}

double total(const Drivers& drivers) {
  double sum = 0;
  for (const ViewContribution& view : drivers.views) sum += view.contribution;
  return sum;
}

class Explain : public ::testing::TestWithParam<Preset> {
 protected:
  static Classifier train(const Views& views, std::vector<std::size_t> hidden = {32}) {
    return Classifier::train(
        views, planted_labels(rows),
        {.preset = GetParam(), .learning_rate = 0.01, .hidden = std::move(hidden)});
  }
};

INSTANTIATE_TEST_SUITE_P(Presets, Explain, ::testing::Values(Preset::recommended, Preset::paper));

TEST_P(Explain, FindsPlantedColumnsAndIgnoresJunk) {
  const auto [overall, classes, effect_name] =
      explain(train(junk_and_genes(1)), junk_and_genes(2), planted_labels(rows), {.fdr = 1});
  std::set<std::string> top;
  for (int rank = 0; rank < 3; ++rank)
    top.insert(overall.columns[rank].view + overall.columns[rank].column);
  EXPECT_EQ(top, (std::set<std::string>{"genes1", "genes2", "genes3"}));
  EXPECT_LT(std::abs(overall.columns[3].contribution), overall.columns[2].contribution / 5);
  EXPECT_LT(std::abs(overall.views[0].contribution), overall.views[1].contribution / 10);
  ASSERT_EQ(classes.size(), 3);
  for (int label = 0; label < 3; ++label) {
    EXPECT_EQ(classes[label].columns[0].column, std::to_string(label + 1));
    EXPECT_NEAR(classes[label].columns[0].z_score.value(), 2 / std::sqrt(3), 0.3);
  }
}

// Completeness: the baseline cancels between two rows, which checks every gradient against predict.
TEST_P(Explain, ContributionsAddUpToTheLogOdds) {
  const Views views{planted_view("one", rows, 5, 1.5, Random(1)),
                    planted_view("two", rows, 6, 2, Random(2))};
  const Classifier model = train(views, {32, 20});
  const Predictions predictions = model.predict(views);
  std::vector<double> baselines;
  for (std::size_t row = 0; row < 20; ++row) {
    const auto p = predictions[row].probabilities;
    if (predictions[row].trust[0] < 1 || predictions[row].trust[1] < 1) continue;
    const double log_odds = std::log(p[0]) - (std::log(p[1]) + std::log(p[2])) / 2;
    baselines.push_back(log_odds -
                        total(explain(model, views, Labels(rows, "a"), {.row = row}).overall));
  }
  // The log-odds span several units.
  const auto [least, most] = std::ranges::minmax(baselines);
  EXPECT_LT(most - least, 0.15);
  EXPECT_GT(baselines.size(), 10);
}

TEST_P(Explain, NamesSparseAndCategoricalColumns) {
  Random random(3);
  std::vector<float> words(rows * 200);
  std::vector<float> clinic;
  for (std::size_t row = 0; row < rows; ++row) {
    for (int word = 0; word < 4; ++word) ++words[row * 200 + 10 + random.below(190)];
    if (row % 3 == 0) words[row * 200 + 7] = 1;
    clinic.insert(clinic.end(), {random.normal(), row % 3 == 1 ? 2.0F : random.below(2)});
  }
  const Views views{{"words", Matrix(rows, 200, words)},
                    {"clinic", Matrix(rows, 2, clinic), {{"age"}, {"stage", {"I", "II", "III"}}}}};
  const Explanation found = explain(train(views), views, planted_labels(rows));
  const auto& of_a = found.classes[0].columns;
  EXPECT_EQ(std::ranges::find(of_a, "words", &ColumnContribution::view)->column, "8");
  EXPECT_EQ(found.classes[1].columns[0].column, "stage");
  EXPECT_FALSE(found.classes[1].columns[0].z_score);
}

TEST_P(Explain, TakesAnyRowsAndThreads) {
  const Views views = junk_and_genes(1);
  const Classifier model = train(views);
  EXPECT_EQ(to_json(explain(model, views, {}, {.top = 0}, {.threads = 1})),
            to_json(explain(model, views, {}, {.top = 0}, {.threads = 3})));

  const Explanation one = explain(model, {views[1]}, {}, {.top = 0, .row = 4});
  EXPECT_EQ(one.classes.at(0).label, model.classes()[*model.predict({views[1]})[4].label]);
  EXPECT_EQ(one.overall.views[0].contribution, 0);
  EXPECT_EQ(one.overall.columns.size(), views[1].values.cols());

  Labels labels = planted_labels(rows);
  labels[0] = "new";
  testing::Messages messages;
  EXPECT_EQ(explain(model, views, labels, {}, messages.run()).overall.rows, rows - 1);
  EXPECT_NE(messages.warnings.find("'new'"), std::string::npos);
  expect_refused([&] { return explain(model, views, labels, {.row = 0}); }, {"nothing to explain"});
  expect_refused([&] { return explain(model, views, {}, {.row = rows}); }, {"row 150"});
  expect_refused([&] { return explain(model, views, {"a"}); }, {"1 labels", "150 rows"});
}

}  // namespace
}  // namespace manyview
