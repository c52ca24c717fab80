#include <gmock/gmock.h>

#include "cluster/blobs.hpp"
#include "manyview/model_file.hpp"
#include "metrics/cluster_metrics.hpp"
#include "support/expect.hpp"

namespace manyview::testing {
namespace {

using metrics::adjusted_rand;
using ::testing::HasSubstr;

// Batches whose effect is larger than the classes'. Each is a letter and the classes that it holds.
struct Batched {
  Classes classes;
  SampleInfo samples;
  Views views;

  explicit Batched(const std::vector<std::pair<std::string, Classes>>& batches,
                   std::uint64_t seed = 0) {
    for (const auto& [name, held] : batches) {
      for (std::size_t i = 0; i < 90; ++i) {
        classes.push_back(held[i % held.size()]);
        samples.batches.push_back(name);
      }
    }
    const View clean = blobs("a", classes, 30, 1.2F, seed);
    views = {view_of("a", classes.size(), 30, [&](std::size_t i, std::size_t j) {
      return clean.values.row(i)[j] + 1.5F * offset(samples.batches[i], 0, j);
    })};
  }
};

TEST(Batches, ClustersFollowTheClassesThoughBatchesHoldDifferentOnes) {
  const Batched cohort({{"p", {0, 1, 2}}, {"q", {1, 2, 3}}, {"r", {0, 1, 1, 1, 2, 3}}});
  Assignment told, untold;
  Listener heard;
  const Clusterer model =
      Clusterer::train({cohort.views, cohort.samples}, quick(4), heard.run, &told);
  (void)Clusterer::train(cohort.views, quick(4), {}, &untold);
  EXPECT_GT(adjusted_rand(cohort.classes, told.clusters), 0.97);
  EXPECT_LT(adjusted_rand(cohort.classes, untold.clusters), 0.6);
  EXPECT_EQ(heard.warnings, "");
  EXPECT_TRUE(to_bytes(model) ==
              to_bytes(Clusterer::train({cohort.views, cohort.samples}, quick(4), {.threads = 3})));

  const auto reopened = Clusterer(from_bytes(to_bytes(model)));
  EXPECT_EQ(reopened.assign({cohort.views, cohort.samples}).clusters, told.clusters);
  const Batched fresh({{"q", {0, 3}}, {"s", {0, 1, 2, 3}}, {"t", {0, 2, 3}}}, 1);
  Classes classes = cohort.classes;
  classes.insert(classes.end(), fresh.classes.begin(), fresh.classes.end());
  for (const int cluster : reopened.assign({fresh.views, fresh.samples}).clusters)
    told.clusters.push_back(cluster);
  EXPECT_GT(adjusted_rand(classes, told.clusters), 0.95);

  (void)reopened.assign(fresh.views, heard.run);
  EXPECT_THAT(heard.warnings, HasSubstr("trained with batches"));
}

TEST(Batches, ClustersThatRepeatThemAreWarnedOf) {
  // The batches use different columns, which no shift can undo.
  Random random(1);
  const Views views = {view_of("a", 200, 20, [&](std::size_t i, std::size_t j) {
    return j % 2 == i % 2 ? random.normal() : 0;
  })};
  SampleInfo samples;
  for (std::size_t i = 0; i < 200; ++i) samples.batches.emplace_back(i % 2 == 0 ? "p" : "q");
  Listener heard;
  (void)Clusterer::train({views, samples}, quick(2), heard.run);
  EXPECT_THAT(heard.warnings, HasSubstr("repeat the batches"));
}

TEST(Batches, BadOnesGetAClearMessage) {
  const Batched cohort({{"p", {0, 1}}});
  const auto train = [&](const SampleInfo& samples, Preset preset = Preset::recommended) {
    Listener heard;
    (void)Embedder::train({cohort.views, samples}, {.preset = preset, .epochs = 1, .hidden = {8}},
                          heard.run);
    return heard.warnings;
  };
  SampleInfo samples = cohort.samples;
  EXPECT_THAT(train(samples), HasSubstr("the one batch 'p'"));
  expect_refused([&] { return train(samples, Preset::paper); }, {"'paper'", "batches"});
  samples.batches[4] = "odd";
  EXPECT_THAT(train(samples), HasSubstr("batch 'odd' has only one sample"));
  samples.batches[4] = "";
  expect_refused([&] { return train(samples); }, {"no batch", "row 5"});
  for (std::size_t i = 0; i < 90; ++i) samples.batches[i] = std::to_string(i);
  expect_refused([&] { return train(samples); }, {"a batch of its own"});
  samples.batches.pop_back();
  expect_refused([&] { return train(samples); }, {"89 batches for 90 rows"});
  const Embedder without = Embedder::train(cohort.views, {.epochs = 1, .hidden = {8}});
  expect_refused([&] { return without.embed({cohort.views, cohort.samples}); },
                 {"without batches"});
}

}  // namespace
}  // namespace manyview::testing
