// The manual's snippets and calls, spelt as a user's program has them.

#include <gmock/gmock.h>

#include <manyview/manyview.hpp>

#include "support/folder.hpp"
#include "support/graded.hpp"

namespace {

using manyview::Random;
using manyview::testing::Graded;
using manyview::testing::planted_labels;
using manyview::testing::planted_view;
using Manual = manyview::testing::InFolder;

std::vector<float> readings(std::size_t rows, std::size_t cols) {
  const manyview::Matrix matrix = planted_view("", rows, cols, 6, Random(cols)).values;
  std::vector<float> values(rows * cols);
  for (std::size_t row = 0; row < rows; ++row)
    matrix.read_row(row, std::span(values).subspan(row * cols, cols));
  return values;
}

manyview::Views sensors(std::size_t rows) {
  return {planted_view("vibration", rows, 4, 6, Random(1)),
          planted_view("sound", rows, 5, 6, Random(2)),
          planted_view("temperature", rows, 3, 6, Random(3))};
}

TEST_F(Manual, Predict) {
  manyview::save(manyview::Classifier::train(sensors(90), planted_labels(90)), "pump.model");
  const std::vector<float> vibration = {0, 6, 0, 0}, temperature = {0, 6, 0};
  std::string acted_on;
  const auto act_on = [&](const std::string& state) { acted_on = state; };

  const manyview::Classifier model = manyview::load_classifier("pump.model");
  manyview::Predictor predictor(model);  // one for each thread

  // One row for each of model.views(), in order. An empty row is a missing view.
  const manyview::Prediction answer = predictor.predict({vibration, {}, temperature});
  if (answer.label && answer.vacuity < 0.5) act_on(model.classes()[*answer.label]);

  EXPECT_EQ(acted_on, "b");
}

TEST_F(Manual, Train) {
  const std::size_t rows = 90;
  const std::vector<float> vibration_values = readings(rows, 8);
  std::vector<float> sound_values = readings(rows, 32);
  const manyview::Labels labels = planted_labels(rows);
  bool shutting_down = false;

  const manyview::Views views = {
      {.name = "vibration", .values = manyview::Matrix::borrow(rows, 8, vibration_values)},
      {.name = "sound", .values = manyview::Matrix(rows, 32, std::move(sound_values))}};
  const manyview::Run run = {
      .threads = 4, .on_progress = [&](const manyview::Progress&) { return !shutting_down; }};

  manyview::save(manyview::Classifier::train(views, labels, {.seed = 1}, run), "pump.model");

  const manyview::Classifier model = manyview::load_classifier("pump.model");
  EXPECT_EQ(model.options().seed, 1);
  EXPECT_EQ(model.predict(views)[5].label, 2);
}

TEST_F(Manual, PredictorsOfOutcomes) {
  const Graded data(200, 1);
  const manyview::Views views = {data.views[0]};
  const std::vector<float> low = {-1, 0, 0, 0, 0}, high = {1, 0, 0, 0, 0};
  manyview::RegressionPredictor regression(manyview::Regressor::train(views, data.values));
  const auto estimate = regression.predict({high});
  EXPECT_NEAR(estimate.value, 1, 0.25);
  EXPECT_NEAR(estimate.upper - estimate.lower, 2 * 1.645 * std::hypot(0.5, 0.3), 0.4);
  manyview::SurvivalPredictor survival(manyview::SurvivalModel::train(views, data.follow_ups));
  const double risk = survival.predict({high}).risk;
  EXPECT_NEAR(risk - survival.predict({low}).risk, 2, 0.7);
}

TEST_F(Manual, JoinTablesById) {
  const std::vector<manyview::Table> tables = {
      {.name = "clinic",
       .values = manyview::Matrix(2, 2, {54, 0, 61, 1}),
       .columns = {{.name = "age"}, {.name = "sex", .levels = {"F", "M"}}},
       .ids = {"P1", "P2"}},
      {.name = "genes", .values = manyview::Matrix(2, 1, {0.3F, 0.8F}), .ids = {"P3", "P1"}}};

  const manyview::JoinedViews data = manyview::join(tables);  // data.ids is P1, P2, P3
  const manyview::Labels labels = manyview::align_labels(data, {"P3", "P1"}, {"ill", "well"});

  EXPECT_EQ(data.ids, (manyview::Labels{"P1", "P2", "P3"}));
  EXPECT_EQ(labels, (manyview::Labels{"well", "", "ill"}));
  EXPECT_EQ(manyview::Classifier::train(data.views, labels).classes(),
            (manyview::Labels{"ill", "well"}));
}

TEST_F(Manual, EvaluateAndExplain) {
  const manyview::Views views = {sensors(60)[0]};
  const manyview::Labels labels = planted_labels(60);
  const manyview::Classifier classifier = manyview::Classifier::train(views, labels);

  const auto result = manyview::evaluate_classifier(views, labels, {.seed = 1}, {.folds = 10});
  const double accuracy = *result.overall["accuracy"].value;
  const auto markers = manyview::explain(classifier, views, labels, {.top = 5}).classes[0].columns;

  EXPECT_GT(accuracy, 0.95);
  EXPECT_EQ(markers.at(0).column, "1");
  EXPECT_THAT(manyview::to_json(result), ::testing::HasSubstr(R"("folds": 10)"));
  EXPECT_GT(manyview::evaluate(classifier, views, labels).overall["accuracy"].value, 0.95);
}

TEST_F(Manual, ViewsServeWithoutACohort) {
  const manyview::Views views = sensors(60);
  const auto clustered = manyview::evaluate_clusterer(
      views, planted_labels(60), {.embedder = {.hidden = {16}}}, {.repeats = 1});
  EXPECT_EQ(clustered.overall["accuracy"].value, 1);
  EXPECT_THAT(manyview::to_json(clustered), ::testing::HasSubstr(R"("task": "cluster")"));
  const manyview::Audit audit = manyview::audit(views);
  EXPECT_EQ(audit.samples.size(), 60);
  EXPECT_EQ(audit.views.at(1).name, "sound");

  const Graded data(90, 1);
  const manyview::Regressor regressor = manyview::Regressor::train(data.views, data.values);
  const auto top = manyview::explain(regressor, data.views).overall.columns.at(0);
  EXPECT_EQ(top.view + top.column, "strong1");
  EXPECT_EQ(manyview::explain(regressor, data.views, {.top = 2}).overall.columns.size(), 2);
}

}  // namespace
