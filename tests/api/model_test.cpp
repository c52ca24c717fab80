#include <gmock/gmock.h>

#include <map>

#include "manyview/manyview.hpp"
#include "support/expect.hpp"
#include "support/folder.hpp"
#include "support/graded.hpp"

namespace manyview::testing {
namespace {

using ::testing::IsEmpty;

const TrainOptions small_networks{.epochs = 20, .learning_rate = 0.03, .hidden = {8}};

Views planted_pair(std::size_t rows) {
  return {planted_view("x", rows, 3, 6, Random(1)), planted_view("y", rows, 4, 6, Random(2))};
}

Labels names_in(const Result& table) {
  Labels names;
  for (const Result::Column& column : table.columns) names.push_back(column.name);
  return names;
}

template <class Cells>
Cells cells_of(const Result& table, std::string_view name) {
  return std::get<Cells>(
      table.columns
          .at(std::ranges::find(table.columns, name, &Result::Column::name) - table.columns.begin())
          .cells);
}

class EveryKind : public InFolder {
 protected:
  void SetUp() override {
    const Graded data(60, 1);
    const Views views = planted_pair(60);
    const Clusterer clusterer =
        Clusterer::train(views, {3, {.epochs = 2, .hidden = {4}, .dim = 2}});
    models = {{"classifier", Classifier::train(views, planted_labels(60), small_networks)},
              {"regressor", Regressor::train(views, data.values)},
              {"survival", SurvivalModel::train(views, data.follow_ups)},
              {"embedder", clusterer.embedder()},
              {"clusterer", clusterer}};
    for (const auto& [kind, model] : models) save(model, kind + ".model");
  }

  template <class Typed>
  void expect_takes(const Labels& kinds, std::string_view needed) {
    for (const auto& entry : models) {
      const std::string file = entry.first + ".model";
      if (std::ranges::count(kinds, entry.first) > 0) {
        EXPECT_EQ(Typed(load(file)).views().size(), 2) << file;
      } else {
        expect_refused([&] { return Typed(load(file)); },
                       {file, "is of the kind '" + entry.first + "'", needed});
      }
    }
  }

  std::map<std::string, Model> models;
};

TEST_F(EveryKind, IsOpenedByOneLoad) {
  for (const auto& [kind, model] : models) {
    const Model opened = load(kind + ".model");
    EXPECT_EQ(opened.kind(), kind);
    EXPECT_EQ(opened.views().at(1).name, "y");
    EXPECT_EQ(opened.views().at(1).width, 4);
    EXPECT_TRUE(to_bytes(opened) == to_bytes(model)) << kind;
    EXPECT_EQ(describe(opened), describe(model));
  }
}

TEST_F(EveryKind, IsRefusedByNameWhereAnotherIsNeeded) {
  expect_takes<Classifier>({"classifier"}, "needs the kind 'classifier'");
  expect_takes<Regressor>({"regressor"}, "needs the kind 'regressor'");
  expect_takes<SurvivalModel>({"survival"}, "needs the kind 'survival'");
  expect_takes<Clusterer>({"clusterer"}, "needs the kind 'clusterer'");
  expect_takes<Embedder>({"embedder", "clusterer"}, "'embedder'");
  expect_takes<SupervisedModel>({"classifier", "regressor", "survival"}, "'train'");
}

TEST(OptionsByName, ReachTheStructAndComeBackFromAModelFile) {
  using options::Value;
  const std::map<std::string, Value> given = {{"preset", "default"},
                                              {"seed", std::uint64_t{7}},
                                              {"epochs", std::uint64_t{3}},
                                              {"batch_size", std::uint64_t{16}},
                                              {"learning_rate", 0.125},
                                              {"hidden", options::Counts{6, 5}},
                                              {"activation", "softplus"},
                                              {"dissonance_weight", 0.25},
                                              {"kl_weight", 0.5},
                                              {"class_weight", "balanced"},
                                              {"class_weights", options::ByName{{"b", 2}}},
                                              {"panel", std::uint64_t{4}},
                                              {"require", Labels{"x=2"}},
                                              {"experts", Labels{"trees", "network"}}};
  TrainOptions set;
  for (const options::Option& option : options::list(set)) option.set(given.at(option.name));
  EXPECT_EQ(set.seed, 7);
  EXPECT_EQ(set.activation, Activation::softplus);
  EXPECT_TRUE(set.class_weight.balanced);
  EXPECT_EQ(set.class_weight.by_class, (options::ByName{{"b", 2}}));
  EXPECT_EQ(set.experts, (Labels{"trees", "network"}));

  const Model model = Classifier::train(planted_pair(60), planted_labels(60), set);
  TrainOptions loaded = Classifier(from_bytes(to_bytes(model))).options();
  std::map<std::string, Value> found;
  for (const options::Option& option : options::list(loaded)) found[option.name] = option.get();
  EXPECT_EQ(found, given);
}

TEST(OptionsByName, OfAnotherTaskAreRefused) {
  const Graded data(30, 1);
  expect_refused(
      [&] {
        return Regressor::train(data.views, data.values, {.class_weight = {.balanced = true}});
      },
      {"'class_weight'", "'classify'"});
  expect_refused(
      [&] { return SurvivalModel::train(data.views, data.follow_ups, {.preset = Preset::paper}); },
      {"'preset'", "'classify'"});
  expect_refused(
      [&] {
        return Regressor::train(data.views, data.values)
            .predict_table(data.views, {.times = {"5"}});
      },
      {"'times'", "'survival'"});
}

TEST(PredictTable, OfClasses) {
  const Views views = planted_pair(60);
  const Classifier model = Classifier::train(views, planted_labels(60), small_networks);
  const Result table = model.predict_table(views);
  EXPECT_EQ(table.rows, 60);
  ASSERT_EQ(names_in(table), (Labels{"label", "confidence", "set", "vacuity", "dissonance",
                                     "conflict", "p_a", "p_b", "p_c", "trust_x", "trust_y"}));
  const auto labels = cells_of<Result::Categories>(table, "label");
  EXPECT_EQ(labels.levels.at(labels.codes[4]), "b");
  EXPECT_EQ(cells_of<std::vector<float>>(table, "p_c")[4],
            model.predict(views)[4].probabilities[2]);

  const Classifier paper =
      Classifier::train(views, planted_labels(60), {Preset::paper, 0, 2, 16, 0.01, {4}});
  EXPECT_EQ(names_in(paper.predict_table(views)),
            (Labels{"label", "confidence", "vacuity", "dissonance", "p_a", "p_b", "p_c"}));
}

TEST(PredictTable, OfAMeasurement) {
  const Graded data(60, 1);
  const Regressor model = Regressor::train(data.views, data.values);
  const Result table = model.predict_table({data.views[0]}, {.coverage = 0.5});
  ASSERT_EQ(names_in(table), (Labels{"value", "lower", "upper", "vacuity", "conflict",
                                     "trust_strong", "trust_weak", "trust_junk"}));
  EXPECT_EQ(cells_of<std::vector<double>>(table, "upper")[4],
            model.predict({data.views[0]}, {.coverage = 0.5})[4].upper);
  EXPECT_EQ(cells_of<std::vector<float>>(table, "trust_weak"), std::vector<float>(60));
}

TEST(PredictTable, OfSurvivalSpellsTheTimesAsGiven) {
  const Graded data(60, 1);
  const SurvivalModel model = SurvivalModel::train({data.views[0]}, data.follow_ups);
  const Result table = model.predict_table({data.views[0]}, {.times = {"5.0", "12"}});
  ASSERT_EQ(names_in(table), (Labels{"risk", "median_time", "vacuity", "conflict", "s_5.0", "s_12",
                                     "trust_strong"}));
  EXPECT_EQ(cells_of<std::vector<double>>(table, "s_12")[4],
            model.survival(cells_of<std::vector<double>>(table, "risk")[4], 12));
}

template <class Content>
Content card_of(const std::vector<charts::Card>& cards, std::string_view title) {
  return std::get<Content>(
      cards.at(std::ranges::find(cards, title, &charts::Card::title) - cards.begin()).content);
}

TEST(Report, HoldsItsCardsAsData) {
  Labels labels = planted_labels(90), ids;
  labels[4] = "a";
  for (std::size_t row = 0; row < 90; ++row) ids.push_back("P" + std::to_string(row));
  const Cohort cohort(planted_pair(90), {.task = "classify", .labels = labels, .ids = ids});
  const Evaluation result = evaluate(cohort, small_networks,
                                     {.folds = 3, .repeats = 1, .charts = true, .show_ids = true});
  const Report& report = result.report;
  EXPECT_EQ(report.title, "How far to trust this classifier");
  const auto views = card_of<charts::TextTable>(report.cards, "Which views matter");
  ASSERT_EQ(views.rows.size(), 2);
  EXPECT_EQ(views.rows[1][0].text, "y");
  EXPECT_EQ(views.header[2], "Sole input");
  EXPECT_NEAR(std::stod(views.rows[1][2].text), 100 * result.views[1]["alone"].value.value(), 0.05);

  const auto confusion = card_of<charts::Grid>(report.cards, "Confusion matrix");
  EXPECT_EQ(confusion.row_names, (Labels{"a", "b", "c"}));
  EXPECT_EQ(confusion.rows[0][0].text, "30");
  EXPECT_EQ(confusion.rows[0][1].text, "1");
  EXPECT_EQ(card_of<charts::TextTable>(report.cards, "Most often wrong").rows.at(0).at(0).text,
            "P4");
  std::size_t points = 0;
  for (const charts::Series& series :
       card_of<charts::Plot>(report.cards, "Map of the samples").series)
    points += series.points.size();
  EXPECT_EQ(points, 90);

  const Report plain = evaluate(cohort, small_networks, {.folds = 3, .repeats = 1}).report;
  EXPECT_THAT(plain.cards, IsEmpty());
  EXPECT_EQ(to_text(plain), to_text(report));
}

}  // namespace
}  // namespace manyview::testing
