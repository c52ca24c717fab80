// A model file holds no single sample.

#include <gmock/gmock.h>

#include "cluster/blobs.hpp"
#include "cluster/model.hpp"
#include "features/scaler.hpp"
#include "linalg/points.hpp"
#include "manyview/manyview.hpp"
#include "metrics/cluster_metrics.hpp"
#include "outcome/survival/baseline.hpp"
#include "store/safetensors.hpp"
#include "support/expect.hpp"
#include "support/graded.hpp"

namespace manyview::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

Buffer saved(const Model& model, const std::string& name) {
  const store::Archive archive = store::decode(to_bytes(model));
  return store::Reader(archive).tensor(name);
}

View with_row_times(const View& view, std::size_t row, float factor) {
  return view_of(view.name, view.values.rows(), view.values.cols(),
                 [&](auto i, auto j) { return (i == row ? factor : 1) * view.values.row(i)[j]; });
}

// The largest share of a centred row's squared length that lies along the orthonormal axes.
float most_spanned(const View& view, const Buffer& axes) {
  Buffer z = to_buffer(view.values);
  const linalg::Spread spread = linalg::spread_of(z);
  for (std::size_t i = 0; i < z.rows(); ++i) {
    for (std::size_t j = 0; j < z.cols(); ++j)
      z[i][j] = (z[i][j] - spread.mean[j]) / std::sqrt(spread.variances[j]);
  }
  const Buffer scores = linalg::product(z, axes);
  float most = 0;
  for (std::size_t i = 0; i < z.rows(); ++i)
    most = std::max(most, linalg::length_of(scores.row(i)) / linalg::length_of(z.row(i)));
  return most * most;
}

TEST(Privacy, AxesSpanNoRowNotEvenAnOutlyingOne) {
  const View plain = blobs("a", in_turn(48, 2), 600, 0.3F);
  for (const View& view : {plain, with_row_times(plain, 7, 2)}) {
    const Buffer axes = saved(Embedder::train({view}, quick({}).embedder), "components.0.axes");
    EXPECT_EQ(axes.cols(), 12U);
    EXPECT_LT(most_spanned(view, axes), 0.7);
    Labels labels;
    for (const int code : in_turn(48, 2)) labels.push_back(std::to_string(code));
    EXPECT_LT(most_spanned(view, saved(Classifier::train({view}, labels), "drift.0.axes")), 0.7);
  }
}

TEST(Privacy, AKernelKeepsMeansOfFiveRows) {
  const Graded data(100, 1);
  const store::Archive archive = store::decode(
      to_bytes(Regressor::train({data.views[0]}, data.values, {.experts = {"kernel"}})));
  const Buffer landmarks = store::Reader(archive).tensor("expert.0.member.0.landmarks");
  EXPECT_LE(landmarks.cols(), 100U / 5);
}

// No stored list has an entry for each sample, or for each held-out one.
TEST(Privacy, NothingInASupervisedModelIsAsLongAsItsCohort) {
  constexpr std::size_t rows = 397;
  const Graded data(rows, 1);
  for (const SampleInfo& info :
       {data.measured(), data.followed(), classes_of(planted_labels(rows))}) {
    const store::Archive archive =
        store::decode(to_bytes(SupervisedModel::train({data.views, info})));
    for (const auto& entry : archive.tensors) {
      const auto& [name, tensor] = entry;
      EXPECT_NE(tensor.rows, rows) << name;
      EXPECT_NE(tensor.cols, rows) << name;
    }
  }
}

TEST(Privacy, ExemplarsAreMeansOfFiveThatHaveTheView) {
  const Classes classes = in_turn(120, 3);
  const View a = blobs("a", classes, 12, 2), whole = blobs("b", classes, 12, 2);
  // Of the last class, only three rows have the second view.
  const View b = view_of("b", 120, 12, [&](auto i, auto j) {
    return (classes[i] == 2 ? i > 9 : i % 4 == 0) ? NAN : whole.values.row(i)[j];
  });
  const Embedder embedder = Embedder::train({a, b}, quick({}).embedder);
  const cmib::Model& fit = *embedder.fit<cmib::Model>();
  const auto spaces = cluster::Spaces::fit(fit, 120);
  const Buffer points =
      spaces.locate(fit, cmib::inputs_of(fit, Views{a, b}, {}, {}), row_range(0, 120));
  const auto kept = cluster::Exemplars::average(spaces, points, classes, 15);
  ASSERT_EQ(kept.points.rows(), 24U);
  std::size_t with_b = 0;
  for (std::size_t i = 0; i < 24; ++i) {
    with_b += kept.spaces.has(kept.points.row(i), 1) ? 1 : 0;
    // A row's own place in a view has length 1, and a mean of different ones less.
    for (const auto& space : std::span(kept.spaces.all()).first(2))
      EXPECT_LT(linalg::length_of(kept.points.row(i).subspan(space.first, space.width)), 0.99);
  }
  EXPECT_EQ(with_b, 2 * 30 / 5U);
  const cluster::Model model{fit, kept, {}, 3};
  EXPECT_EQ(model.assign(Views{blobs("a", classes, 12, 2, 1)}, {}, {}).clusters, classes);
}

TEST(Privacy, ATinyClusterIsFoundButNotKept) {
  Classes classes = in_turn(43, 2);
  std::fill_n(classes.begin(), 3, 2);
  const Views views = {blobs("a", classes, 20, 3)};
  for (const Preset preset : {Preset::recommended, Preset::paper}) {
    ClustererOptions options = quick(3);
    options.embedder.preset = preset;
    Messages heard;
    Assignment found;
    const Clusterer model(
        from_bytes(to_bytes(Clusterer::train(views, options, heard.run(), &found))));
    EXPECT_EQ(metrics::adjusted_rand(classes, found.clusters), 1);
    EXPECT_THAT(heard.notes, HasSubstr("that is 1 of these 3"));
    EXPECT_EQ(model.clusters(), 3U);
    const std::vector<int> again = model.assign(views).clusters;
    EXPECT_LT(std::ranges::max(again), 2);
    EXPECT_TRUE(std::equal(again.begin() + 3, again.end(), found.clusters.begin() + 3));
  }
  const Clusterer lone(from_bytes(to_bytes(Clusterer::train(views, quick(43)))));
  EXPECT_EQ(linalg::length_of(saved(lone, "exemplars.points").row(0)), 0);
  EXPECT_EQ(std::ranges::max(lone.assign(views).confidence), 0);
}

TEST(Privacy, RareLevelsLoseTheirNamesAndKeepTheirCodes) {
  Column ward{"ward", {"attic", "east", "north", "west"}}, name{"name"};
  for (int i = 0; i < 64; ++i) name.levels.push_back("Patient " + std::to_string(i));
  View clinic = view_of("clinic", 64, 2, [](std::size_t i, std::size_t j) {
    return static_cast<float>(j == 1 ? i : i >= 60 ? 0 : 1 + i % 3);
  });
  clinic.columns = {ward, name};
  Messages heard;
  const std::string bytes =
      to_bytes(Classifier::train({clinic}, planted_labels(64), {}, heard.run()));
  EXPECT_THAT(bytes, Not(HasSubstr("Patient")));
  EXPECT_THAT(bytes, Not(HasSubstr("attic")));
  EXPECT_THAT(heard.notes, HasSubstr("fewer than 5 samples have, as in 'ward', 'name'"));

  const Classifier model(from_bytes(bytes));
  EXPECT_THAT(model.views()[0].columns[0].levels, ElementsAre("", "east", "north", "west"));
  heard = {};
  const Predictions all = model.predict({clinic}, {}, heard.run());
  EXPECT_EQ(heard.warnings, "");
  EXPECT_EQ(std::ranges::count(heard.notes, '\n'), 1);
  Predictor one(model);
  for (std::size_t i = 0; i < 64; ++i) {
    EXPECT_EQ(one.predict({clinic.values.row(i)}).confidence, all[i].confidence);
    EXPECT_TRUE(i >= 60 || all[i].label == i % 3) << i;
  }
  clinic.columns[0].levels[1] = "eats";  // too common to have been rare
  (void)model.predict({clinic}, {}, heard.run());
  EXPECT_THAT(heard.warnings, HasSubstr("'eats'"));
}

TEST(Privacy, ATinyBatchLeavesNoNameShiftOrAnchor) {
  const Views views = {blobs("a", in_turn(63, 2), 8, 2)};
  SampleInfo samples;
  for (std::size_t i = 0; i < 63; ++i)
    samples.batches.emplace_back(i < 3 ? "home" : i < 33 ? "p" : "q");
  const Embedder model = Embedder::train({views, samples}, quick({}).embedder);
  EXPECT_THAT(model.batches(), ElementsAre("", "p", "q"));
  const Buffer shifts = saved(model, "components.0.shifts");
  EXPECT_EQ(linalg::length_of(shifts.row(0)), 0);
  EXPECT_GT(linalg::length_of(shifts.row(1)), 0);
  EXPECT_EQ(saved(model, "components.0.anchors").rows(), 63 / 5U);
  EXPECT_EQ(model.embed({views, samples}).rows(), 63U);
}

TEST(Privacy, TheBaselineHoldsNoTimeAndStaysBreslows) {
  Random random(1);
  for (const bool yearly : {false, true}) {
    std::vector<FollowUp> all;
    for (int i = 0; i < 200; ++i) {
      const double time = -3 * std::log(1 - random.uniform());
      all.push_back({yearly ? std::ceil(time) : time, i % 4 > 0});
    }
    outcome::Baseline baseline;
    baseline.fit(all, {row_range(0, 200), std::vector(200, 1.0F), Buffer(200, 1)});
    const metrics::Steps exact = metrics::cumulative_hazard(all);
    double bias = 0;
    for (int step = 1; step <= 50; ++step) {
      const double time = step / 10.0;
      const double gap = baseline.survival(0, time) - std::exp(-exact.at(time));
      EXPECT_NEAR(gap, 0, yearly ? 1e-6 : 0.02) << time;  // half of a run's drop
      bias += gap / 50;
    }
    EXPECT_NEAR(bias, 0, 0.003);
    if (yearly) continue;
    EXPECT_EQ(baseline.knots.times.size(), 40U);
    for (const FollowUp& one : all)
      EXPECT_EQ(std::ranges::count(baseline.hazard.times, one.time), 0);
  }
}

TEST(Privacy, NoColumnStatisticIsASamplesValue) {
  // One row is the largest in every column, one the least, and only one has the last column.
  const View noise = planted_view("a", 45, 6, 3, Random(1));
  View view = view_of("a", 45, 6, [&](std::size_t i, std::size_t j) {
    if (j == 5) return i == 9 ? 77.5F : NAN;
    return noise.values.row(i)[j] + (i == 0 ? 9.0F : i == 1 ? -9.0F : 0.0F);
  });
  for (const char* name : {"u", "v", "w", "x", "y", "z"}) view.columns.push_back({name});
  const store::Archive archive =
      store::decode(to_bytes(Classifier::train({view}, planted_labels(45))));
  std::size_t looked_at = 0;
  for (const auto& [name, tensor] : archive.tensors) {
    const auto is = [&](const char* end) { return name.ends_with(end); };
    if (!is("least") && !is("ceilings") && !is("ramp_starts") && !is("moments")) continue;
    ++looked_at;
    for (const float x : tensor.floats()) {
      for (std::size_t i = 0; i < 45; ++i)
        EXPECT_EQ(std::ranges::count(view.values.row(i), x), 0) << name;
    }
  }
  EXPECT_GE(looked_at, 4U);
}

TEST(Privacy, OnlyAClassOfFiveGetsACentreOfItsOwn) {
  for (const std::size_t rare : {4, 8}) {
    Classes classes = in_turn(1000, 2);
    std::fill_n(classes.begin(), rare, 2);
    const View near = blobs("a", classes, 10, 1);
    const View view = view_of("a", 1000, 10, [&](auto i, auto j) {
      return near.values.row(i)[j] * (i < rare ? 6.0F : 1.0F);
    });
    Labels labels;
    for (const int code : classes) labels.push_back(std::to_string(code));
    const store::Archive archive = store::decode(to_bytes(Classifier::train({view}, labels)));
    EXPECT_EQ(store::Reader(archive).count("drift.0.class"), rare < 5 ? 0U : 1U);
  }
}

TEST(Privacy, ASparseViewIsEmbeddedWithoutItsRareColumns) {
  // Every row has one of ten common words, and one of its own.
  const View words = view_of("words", 100, 110, [](std::size_t i, std::size_t j) {
    return j == i % 10 || j == 10 + i ? 1.0F : 0.0F;
  });
  EXPECT_EQ(saved(Embedder::train({words}, quick({}).embedder), "components.0.axes").rows(), 10U);
}

TEST(Scaler, RowsThatTakeTurnsAreScaledAlike) {
  Random random(1);
  const View view = view_of(
      "a", 1024, 1, [&](auto i, auto) { return random.normal() + (i % 2 == 0 ? 0.0F : 6.0F); });
  const auto scaler =
      features::Scaler::fit(features::Scale::ranks, view.values, row_range(0, 1024), {{}});
  std::array<double, 2> means{};
  for (std::size_t i = 0; i < 1024; ++i)
    means[i % 2] += scaler.apply(scaler.read(view.values, i))[0] / 512;
  EXPECT_NEAR(means[0], -std::sqrt(0.75), 0.1);  // the halves of a uniform of variance 1
  EXPECT_NEAR(means[1], std::sqrt(0.75), 0.1);
}

}  // namespace
}  // namespace manyview::testing
