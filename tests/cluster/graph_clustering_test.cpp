#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "cluster/blobs.hpp"
#include "cluster/count_choice.hpp"
#include "cluster/model.hpp"
#include "dataset/schema.hpp"
#include "manyview/explain.hpp"
#include "manyview/model_file.hpp"
#include "metrics/cluster_metrics.hpp"
#include "support/expect.hpp"

namespace manyview::testing {
namespace {

using metrics::adjusted_rand;
using ::testing::HasSubstr;

double score(const Views& views, const Classes& classes, const Run& run = {}) {
  const std::size_t count = std::ranges::max(classes) + 1;
  return adjusted_rand(classes, Clusterer::train(views, quick(count), run).assign(views).clusters);
}

TEST(GraphClustering, KeepsALargeClusterWholeBesideSmallOnes) {
  Classes classes(400);
  std::fill_n(classes.begin(), 27, 1);
  std::fill_n(classes.begin(), 12, 2);
  EXPECT_GT(score({blobs("a", classes, 20, 1.5F), blobs("b", classes, 20, 1.5F)}, classes), 0.97);
}

TEST(GraphClustering, GivesExactlyTheNumberAskedForLargestFirst) {
  const Views views = {blobs("a", in_turn(60, 6), 10, 8)};
  for (const std::size_t count : {1, 2, 5, 7, 31, 60}) {
    Assignment found;
    EXPECT_EQ(Clusterer::train(views, quick(count), {}, &found).clusters(), count);
    std::vector<std::size_t> sizes(count);
    for (const int cluster : found.clusters) ++sizes.at(cluster);
    EXPECT_GT(sizes.back(), 0U) << count;
    EXPECT_TRUE(std::ranges::is_sorted(sizes, std::greater())) << count;
  }
}

TEST(GraphClustering, FindsTheNumberOnFewRowsAndOfManyClusters) {
  for (const auto& [rows, count] :
       {std::pair<std::size_t, std::size_t>{21, 3}, {14, 2}, {300, 25}}) {
    Listener heard;
    EXPECT_EQ(Clusterer::train({blobs("a", in_turn(rows, count), 20, 3)}, quick({}), heard.run)
                  .clusters(),
              count);
    EXPECT_EQ(heard.warnings, "");
  }
}

TEST(GraphClustering, CountsClearClustersHoweverSmall) {
  Classes classes = in_turn(1000, 2);
  for (const int small : in_turn(160, 8)) classes.push_back(2 + small);
  EXPECT_EQ(Clusterer::train({blobs("a", classes, 40, 2)}, quick({})).clusters(), 10U);
}

TEST(GraphClustering, CallsNoiseOfAnyShapeASingleCloud) {
  Random random(1);
  std::vector<float> factors(600);
  for (float& x : factors) x = random.normal();
  const std::vector<std::function<float(std::size_t, std::size_t)>> clouds = {
      [&](auto, auto) { return random.normal(); },
      [&](auto, auto) { return random.normal() / std::sqrt(random.uniform() + 0.01F); },
      [&](auto i, auto j) {
        return random.normal() + factors[i] * offset("a", 0, j) +
               factors[300 + i] * offset("a", 1, j);
      },
      [&](auto i, auto) { return std::floor(std::exp(1 + factors[i] / 2 + random.normal())); },
      [&](auto, auto) { return random.uniform() < 0.05F ? 1.0F : 0.0F; }};
  for (std::size_t kind = 0; kind < clouds.size(); ++kind) {
    const Views views = {view_of("a", 200, 120, clouds[kind])};
    Listener heard;
    const Clusterer model = Clusterer::train(views, quick({}), heard.run);
    EXPECT_EQ(model.clusters(), 1U) << kind;
    EXPECT_EQ(model.count_scores().front().clusters, 1U);
    EXPECT_THAT(heard.warnings, HasSubstr("single cloud"));
  }
  Listener heard;
  EXPECT_EQ(Clusterer::train({view_of("a", 100, 20, clouds[0])}, quick(4), heard.run).clusters(),
            4U);
  EXPECT_THAT(heard.warnings, HasSubstr("arbitrary cuts"));
}

TEST(GraphClustering, WarnsOfAGradient) {
  Random random(1);
  const auto cell = [&](std::size_t i, std::size_t j) {
    return random.normal() + static_cast<float>(i) / 50 * offset("a", 0, j);
  };
  Listener heard;
  (void)Clusterer::train({view_of("a", 300, 20, cell)}, quick(3), heard.run);
  EXPECT_THAT(heard.warnings, HasSubstr("continuum"));
}

TEST(GraphClustering, FindsTopicsInTextsOfVeryUnequalLengths) {
  const Classes classes = in_turn(300, 3);
  const auto texts = [&](float preference) {
    Random random(1);
    return Views{view_of("words", 300, 1500, [&](auto i, auto j) {
      const float length = std::exp(0.9F * offset("length", 0, i));
      const float liking = static_cast<int>(j % 3) == classes[i] ? preference : 1;
      return random.uniform() < 0.012F * length * liking ? 1.0F : 0.0F;
    })};
  };
  Assignment found;
  EXPECT_EQ(Clusterer::train(texts(6), quick({}), {}, &found).clusters(), 3U);
  EXPECT_GT(adjusted_rand(classes, found.clusters), 0.75);  // the shortest have a few words
  EXPECT_EQ(Clusterer::train(texts(1), quick({})).clusters(), 1U);
}

TEST(GraphClustering, NoiseAndALoneFlagGetLittleSay) {
  const Classes classes = in_turn(240, 4);
  const Views views = {
      blobs("a", classes, 30, 1), blobs("b", classes, 30, 0), blobs("c", classes, 200, 0),
      view_of("sex", 240, 1, [](auto i, auto) { return i / 4 % 2 == 0 ? 1.0F : 0.0F; })};
  const Clusterer model = Clusterer::train(views, quick(4));
  EXPECT_GT(adjusted_rand(classes, model.assign(views).clusters), 0.95);
  EXPECT_GT(model.embedder().summary()[0].weight, 0.9);
}

TEST(GraphClustering, AViewOfOtherPatientsHasNoSayAndGivesNoMarkers) {
  const Classes classes = in_turn(240, 3);
  Classes others = classes;
  Random(1).shuffle(others);
  const Views views = {blobs("a", classes, 30, 1), blobs("b", classes, 30, 1),
                       blobs("strangers", others, 200, 3)};
  Assignment found;
  const Clusterer model = Clusterer::train(views, quick(3), {}, &found);
  EXPECT_GT(adjusted_rand(classes, found.clusters), 0.95);
  EXPECT_LT(model.embedder().summary()[2].weight, 0.05);
  for (const auto& marker : explain(model, views, {.top = 10}).overall.columns)
    EXPECT_NE(marker.view, "strangers");
}

TEST(GraphClustering, ColumnsOfOneUnitKeepTheirSpreads) {
  const Classes classes = in_turn(300, 3);
  Random random(1);
  // Most pixels are lit at random, and rarely. As z-scores they would outweigh the others.
  const View pixels = view_of("pixels", 300, 600, [&](auto i, auto j) {
    const float chance = j >= 12 ? 0.01F : static_cast<int>(j % 3) == classes[i] ? 0.9F : 0.1F;
    return random.uniform() < chance ? 255.0F : 1.0F;
  });
  EXPECT_GT(score({pixels}, classes), 0.85);
}

TEST(GraphClustering, SaysHowAnotherGoodCountNests) {
  const auto notes = [](float within) {
    Random random(1);
    const View view = view_of("a", 480, 40, [&](auto i, auto j) {
      return 3 * offset("family", i % 3, j) + within * offset("kind", i % 12, j) + random.normal();
    });
    std::string said;
    (void)Clusterer::train({view}, quick({}),
                           {.on_message = [&](Severity, std::string_view text) { said += text; }});
    return said;
  };
  // Somewhere between the families alone and the kinds alone, both are about as clear.
  EXPECT_THAT(notes(0.6F) + notes(0.75F) + notes(0.8F) + notes(0.9F), HasSubstr("nest with them"));
  EXPECT_THAT(notes(0), ::testing::Not(HasSubstr("nest")));
}

TEST(GraphClustering, NamesTheClustersThatSplitOrJoin) {
  std::string said;
  const manyview::Run run{.on_message = [&](Severity, std::string_view text) { said = text; }};
  const cluster::Partition coarse{0, 0, 0, 1, 1, 1, 1, 1}, fine{0, 0, 1, 1, 1, 2, 2, 2};
  cluster::tell_of_rival(coarse, fine, run);
  EXPECT_THAT(said, ::testing::EndsWith("for 87% of the samples: 1 splits in 2"));
  cluster::tell_of_rival(fine, coarse, run);
  EXPECT_THAT(said, ::testing::EndsWith(": 1+2 join"));
}

TEST(GraphClustering, AWildSampleIsNamedAndBendsNothing) {
  const Classes classes = in_turn(90, 3);
  const View sound = blobs("a", classes, 40, 1.5F);
  const View broken = view_of("a", 90, 40, [&](auto i, auto j) {
    return (i == 7 ? 500.0F : 1.0F) * sound.values.row(i)[j];
  });
  Listener heard;
  Assignment alone;
  (void)Clusterer::train({broken}, quick(3), heard.run, &alone);
  EXPECT_THAT(heard.warnings, HasSubstr("without row 8,"));
  EXPECT_EQ(alone.confidence[7], 0);
  alone.clusters[7] = Clusterer::unassigned;
  EXPECT_EQ(adjusted_rand(classes, alone.clusters), 1);
  EXPECT_EQ(score({broken, blobs("b", classes, 20, 2)}, classes), 1);  // by its other view
}

TEST(GraphClustering, ARareDistantClassIsNotWild) {
  Classes classes(200);
  std::fill_n(classes.begin(), 8, 1);
  Listener heard;
  EXPECT_EQ(score({blobs("a", classes, 40, 30)}, classes, heard.run), 1);
  EXPECT_EQ(heard.warnings, "");
}

TEST(GraphClustering, CountsFollowTheirKindAndNotTheirDepth) {
  const Classes classes = in_turn(150, 3);
  for (const float level : {2.0F, -4.2F}) {  // dense, and mostly zeros
    Random random(1);
    const auto count = [&](std::size_t i, std::size_t j) {
      const float depth = i % 2 == 0 ? 0.0F : 1.5F;
      const float mean =
          std::exp(level + depth + offset("a", classes[i], j) * (level > 0 ? 0.25F : 1.2F) +
                   random.normal() / 2);
      return std::floor(mean + random.uniform());
    };
    EXPECT_GT(score({view_of("a", 150, level > 0 ? 200 : 1000, count)}, classes), 0.9) << level;
  }
}

TEST(GraphClustering, PrincipalComponentsKeepTheirSpreads) {
  // Four groups at the corners of a rectangle, and 48 weak axes of noise.
  const Classes classes = in_turn(200, 4);
  Random random(1);
  const Views views = {view_of("a", 200, 50, [&](std::size_t i, std::size_t j) {
    return random.normal() + (j > 1 ? 0.0F : (i >> j) % 2 == 0 ? 5.0F : -5.0F);
  })};
  EXPECT_EQ(adjusted_rand(classes, Clusterer::train(views, quick({})).assign(views).clusters), 1);
}

TEST(GraphClustering, ConfidenceFallsBetweenClustersAndNoRowDependsOnAnother) {
  const Views views = {blobs("a", in_turn(200, 2), 6, 1.5F)};
  Assignment trained;
  const Model reopened = from_bytes(to_bytes(Clusterer::train(views, quick(2), {}, &trained)));
  const Clusterer model(reopened);
  const Assignment together = model.assign(views);
  for (std::size_t i = 0; i < 200; i += 17) {
    const Assignment alone = model.assign(dataset::select_rows(views, {&i, 1}));
    EXPECT_EQ(alone.clusters[0], trained.clusters[i]);
    EXPECT_EQ(alone.confidence[0], together.confidence[i]);
  }
  const auto on_the_way = [](std::size_t i, std::size_t j) {
    return 1.5F * std::lerp(offset("a", 0, j), offset("a", 1, j), static_cast<float>(i) / 40);
  };
  const Assignment path = model.assign(Views{view_of("a", 41, 6, on_the_way)});
  EXPECT_GT(std::min(path.confidence.front(), path.confidence.back()), 0.95);
  EXPECT_LT(std::ranges::min(path.confidence), 0.75);
}

TEST(GraphClustering, TheModelStopsGrowingWithTheRows) {
  const Classes classes = in_turn(22'000, 3);
  Assignment assigned;
  const Clusterer model = Clusterer::train(
      {blobs("a", classes, 4, 6)}, {3, {.epochs = 1, .hidden = {4}, .dim = 2}}, {}, &assigned);
  EXPECT_GT(adjusted_rand(classes, assigned.clusters), 0.99);
  EXPECT_LE(std::get<cluster::Exemplars>(model.fit<cluster::Model>()->rule).points.rows(), 4000U);
}

TEST(Embedder, TellsSharedVarianceFromOwn) {
  // Of each column's variance, half is from a factor of both views, and the rest from one of its
  // own.
  const auto view = [](const std::string& name, float shared) {
    return view_of(name, 400, 12, [&](std::size_t i, std::size_t j) {
      return shared * offset("s", i, j % 2) + offset(name, i, j / 2 % 2);
    });
  };
  for (const Preset preset : {Preset::recommended, Preset::paper}) {
    EmbedderOptions options = quick({}).embedder;
    options.preset = preset;
    const std::vector summary =
        Embedder::train({view("a", 1), view("b", 0), view("c", 100)}, options).summary();
    EXPECT_NEAR(summary[0].shared_variance.value(), 0.5, 0.1);
    EXPECT_NEAR(summary[0].own_variance.value(), 0.5, 0.1);
    EXPECT_LT(summary[1].shared_variance.value(), 0.05);
    EXPECT_GT(summary[1].own_variance.value(), 0.9);
  }
}

TEST(Markers, AreTheRaisedColumnsWithTheirZScores) {
  Random random(1);
  const Views views = {view_of(
      "a", 300, 4, [&](auto i, auto j) { return random.normal() + (j == i % 3 ? 9.0F : 0.0F); })};
  for (const Preset preset : {Preset::recommended, Preset::paper}) {
    ClustererOptions options = quick(3);
    options.embedder.preset = preset;
    const Clusterer model = Clusterer::train(views, options);
    const std::vector<int> clusters = model.assign(views).clusters;
    const Explanation explanation = explain(model, views, {.top = 1});
    for (std::size_t row = 0; row < 3; ++row) {
      const ColumnContribution& top = explanation.classes.at(clusters[row]).columns.at(0);
      EXPECT_EQ(top.column, std::to_string(row + 1));
      EXPECT_NEAR(top.z_score.value(), 6 / std::sqrt(19.0), 0.05);  // variance 81 · 2/9 + 1
      EXPECT_EQ(explain(model, views, {.top = 1, .row = row}).classes.at(0).label,
                std::to_string(clusters[row]));
    }
    expect_refused([&] { return explain(model, views, {.row = 300}); }, {"no row 300"});
  }
}

}  // namespace
}  // namespace manyview::testing
