#include "manyview/evaluate.hpp"

#include <algorithm>
#include <cmath>

#include "cmib/train.hpp"
#include "dataset/schema.hpp"
#include "metrics/cluster_metrics.hpp"
#include "metrics/scorecard.hpp"
#include "support/expect.hpp"
#include "support/planted.hpp"
#include "validation/map.hpp"
#include "validation/splits.hpp"

namespace manyview {
namespace {

using testing::expect_refused;
using testing::planted_labels;
using testing::planted_view;

const TrainOptions quick{.epochs = 30, .learning_rate = 0.02, .hidden = {16}};
const EvaluationOptions once{.folds = 3, .repeats = 1};

Views cohort(std::size_t rows) {
  return {planted_view("junk", rows, 6, 0, Random(1)),
          planted_view("genes", rows, 6, 5, Random(2))};
}

bool warned(const std::vector<std::string>& warnings, std::string_view words) {
  return std::ranges::any_of(warnings,
                             [&](const auto& text) { return text.find(words) != text.npos; });
}

TEST(Scorecard, PoolsTheValueAndSpreadsOverTheFoldsThatHaveOne) {
  const std::vector<metrics::Metrics> folds{{{"x", 1}}, {{"x", std::nullopt, "why"}}, {{"x", 3}}};
  const Scorecard card = metrics::pool_folds("card", 9, {{"x", 2.5}}, folds);
  EXPECT_EQ(card["x"].value, 2.5);
  EXPECT_DOUBLE_EQ(card["x"].spread.value(), std::sqrt(2));
  expect_refused([&] { return card["y"]; }, {"'y'", "'x'"});
}

TEST(EvaluateClassifier, TellsTheViewThatMatters) {
  const auto result =
      evaluate_classifier(cohort(90), planted_labels(90), quick, {.folds = 3, .repeats = 2});
  const Scorecard& junk = result.views[0];
  const Scorecard& genes = result.views[1];
  EXPECT_GT(result.overall["accuracy"].value, 0.9);
  EXPECT_GT(result.overall["vacuity_auroc"].value, 0.9);
  EXPECT_EQ(genes["added"].value, result.overall["accuracy"].value);
  for (const char* trial : {"missing", "swapped", "noise_8"}) {
    EXPECT_GT(junk[trial].value, 0.9) << trial;
    EXPECT_LT(genes[trial].value.value(), 0.6) << trial;
  }
  EXPECT_GT(genes["alone"].value, 0.9);
  EXPECT_LT(junk["alone"].value.value(), 0.6);
  EXPECT_EQ(result.confusion[1][0] + result.confusion[1][1] + result.confusion[1][2], 2 * 30);
}

TEST(EvaluateClassifier, ReportsChanceWhenTheLabelsMeanNothing) {
  const Views wide{planted_view("wide", 60, 5000, 0, Random(3))};
  const auto result = evaluate_classifier(wide, planted_labels(60), quick, once);
  EXPECT_NEAR(result.overall["accuracy"].value.value(), 1.0 / 3, 0.17);
  EXPECT_NEAR(result.overall["auroc"].value.value(), 0.5, 0.15);
  EXPECT_EQ(result.views[0]["missing"].why_undefined, "there is no other view");
}

TEST(EvaluateClassifier, GroupsKeepRepeatsOfASampleFromLeaking) {
  Rows patients;
  Labels labels;
  Labels groups;
  for (std::size_t row = 0; row < 240; ++row) {
    patients.push_back(row % 30);
    labels.push_back(planted_labels(30)[row % 30]);
    groups.push_back(std::to_string(row % 30));
  }
  Views views = dataset::select_rows({planted_view("junk", 30, 40, 0, Random(4))}, patients);
  views.push_back(planted_view("day", 240, 3, 0, Random(5)));
  const auto untold = evaluate_classifier(views, labels, quick, once);
  EXPECT_LT(untold.overall["accuracy"].value, 0.6);
  EXPECT_EQ(untold.groups, 30);
  const auto grouped = evaluate_classifier(views, labels, quick, once, {}, groups);
  EXPECT_LT(grouped.overall["accuracy"].value.value(), 0.6);
  EXPECT_EQ(grouped.groups, 30);
}

TEST(Splits, TrainOnUnlabelledRowsUnlessTheirGroupIsTested) {
  const manyview::Run run;
  validation::Trainings trainings(run, "");
  const Labels labels{"a", "b", "a", "b", "a", "b", "", ""};
  const Labels groups{"1", "1", "2", "2", "3", "3", "1", ""};
  const auto judge =
      outcome::kind_of("classify").judge({.labels = labels}, row_range(0, 8), nullptr);
  const auto splits =
      validation::plan_splits(*judge, groups, {}, false, {.repeats = 1}, Random(0), trainings);
  ASSERT_EQ(splits.folds.size(), 3);
  EXPECT_TRUE(warned(trainings.warnings(), "only 3 folds"));
  for (const auto& [train, test] : splits.folds) {
    EXPECT_EQ(std::ranges::count(train, 7), 1);
    EXPECT_EQ(std::ranges::count(train, 6), test.front() == 0 ? 0 : 1);
  }
}

TEST(EvaluateClassifier, ThirtySamplesWithRareClassesAndGapsGetASoundResult) {
  Views views = cohort(30);
  Rows rows = row_range(0, 30);
  rows[29] = Matrix::absent;
  views[1].values = views[1].values.select_rows(rows);
  rows[28] = Matrix::absent;
  views[0].values = views[0].values.select_rows(rows);
  Labels labels = planted_labels(30);
  labels[0] = "a lone one";
  labels[1] = labels[2] = "pair";
  labels[3] = "";
  const auto result = evaluate_classifier(views, labels, quick);
  EXPECT_EQ(result.overall.rows, 28);
  EXPECT_EQ(result.views[0].rows, 27);
  EXPECT_EQ(result.classes[1]["recall"].value, 0);
  EXPECT_GT(result.classes[3]["recall"].value, 0.7);
  EXPECT_TRUE(std::isfinite(result.overall["log_loss"].value.value()));
  EXPECT_TRUE(warned(result.warnings, "counts as wrong: 'a lone one'"));
  EXPECT_TRUE(warned(result.warnings, "rough recall: 'pair'"));
  EXPECT_TRUE(warned(result.warnings, "no view: 1"));
}

TEST(EvaluateClassifier, RefusesWhatCannotBeSound) {
  const auto call = [](const Labels& labels, const Labels& groups,
                       const EvaluationOptions& options = {}) {
    return [=] { return evaluate_classifier(cohort(6), labels, quick, options, {}, groups); };
  };
  const Labels labels = planted_labels(6);
  expect_refused(call(labels, {"p", "p", "p", "p", "p", "p"}), {"only 1 group"});
  expect_refused(call({"a", "a", "a", "a", "a", "b"}, {}), {"class 'a' alone"});
  expect_refused(call({}, {}), {"no sample has a label"});
  expect_refused(call(labels, {"p"}), {"1 groups", "6 rows"});
  expect_refused(call(labels, {}, {.folds = 1}), {"folds is 1"});
  expect_refused(call(labels, {}, {.repeats = 0}), {"repeats is 0"});
}

TEST(EvaluateClassifier, IgnoresThreadsAndCanBeCancelled) {
  const auto json = [](const manyview::Run& run) {
    return to_json(evaluate_classifier(cohort(60), planted_labels(60), quick, once, run));
  };
  EXPECT_EQ(json({.threads = 1}), json({.threads = 3}));
  EXPECT_THROW(json({.on_progress = [](const Progress& at) { return at.fraction < 0.5; }}),
               Cancelled);
}

TEST(EvaluateClusterer, ScoresWhatTheClustererGives) {
  const Views views{planted_view("weak", 90, 4, 1, Random(1)),
                    planted_view("strong", 90, 3, 8, Random(2))};
  const ClustererOptions model{.clusters = 3, .embedder = {.hidden = {16}}};
  const auto single = evaluate_clusterer(views, planted_labels(90), model, {.repeats = 1});
  const auto direct =
      metrics::cluster_metrics(dataset::encode_labels(planted_labels(90)).codes,
                               Clusterer::train(views, model).assign(views).clusters);
  EXPECT_EQ(single.overall["nmi"].value, direct[1].value);
  EXPECT_FALSE(single.overall["stability"].value);
  EXPECT_GT(single.views[1]["accuracy"].value, single.views[0]["accuracy"].value);
  EXPECT_EQ(single.representations.size(), 3);
}

TEST(EvaluateClusterer, StabilityTellsStructureFromNoise) {
  const auto evaluate = [](std::size_t cols, float shift) {
    const Views views{planted_view("", 90, cols, shift, Random(1)),
                      planted_view("", 90, cols, shift, Random(2))};
    return evaluate_clusterer(views, {}, {3, {.hidden = {32}}});
  };
  const ClustererEvaluation groups = evaluate(3, 10);
  const ClustererEvaluation noise = evaluate(30, 0);
  EXPECT_GT(groups.overall["stability"].value, 0.8);
  EXPECT_GT(groups.overall["resampling_stability"].value, 0.8);
  EXPECT_LT(noise.overall["resampling_stability"].value.value(), 0.5);
  EXPECT_GT(groups.per_cluster.at(2)["recovery"].value, 0.9);
  EXPECT_LT(noise.per_cluster.at(2)["recovery"].value.value(), 0.75);
  EXPECT_EQ(groups.single_cloud, false);
  EXPECT_EQ(noise.single_cloud, true);
}

TEST(Map, DrawsClumpsOnlyWhereThereAreSome) {
  const auto crowding = [](float shift) {
    const Views views{planted_view("", 300, shift > 0 ? 4 : 20, shift, Random(1))};
    const cmib::Model embedder = cmib::train(cmib::prepare(views), {.hidden = {32}}, {}).model;
    const auto points = validation::make_map(embedder, views, {})
                            .coloured_by(dataset::encode_labels(planted_labels(300)))
                            .points;
    double near = 0;
    double all = 0;
    for (const auto& one : points) {
      std::vector<double> distances;
      distances.reserve(points.size());
      for (const auto& other : points)
        distances.push_back(std::hypot(one.x - other.x, one.y - other.y));
      std::ranges::sort(distances);
      near += distances[15];
      all += distances[150];
    }
    return near / all;
  };
  // Spread evenly over a disc, the 15th of 300 neighbours is about a quarter as far as the 150th.
  EXPECT_GT(crowding(0), 0.22);
  EXPECT_LT(crowding(12), 0.15);
}

}  // namespace
}  // namespace manyview
