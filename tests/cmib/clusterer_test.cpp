#include "manyview/clusterer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cluster/cluster_count.hpp"
#include "dataset/schema.hpp"
#include "linalg/neighbours.hpp"
#include "linalg/points.hpp"
#include "manyview/model_file.hpp"
#include "support/expect.hpp"
#include "support/planted.hpp"

namespace manyview::testing {
namespace {

Views three_groups(std::size_t rows, std::uint64_t seed) {
  return {planted_view("left", rows, 3, 8, Random(seed).fork(0)),
          planted_view("right", rows, 4, 8, Random(seed).fork(1))};
}

ClustererOptions small(std::optional<std::size_t> clusters, Preset preset = Preset::recommended) {
  return {clusters, {.preset = preset, .batch_size = 32, .hidden = {72}, .dim = 8}};
}

// The share of rows that are with their group. `names` starts with one row of each group.
double agreement(const std::vector<int>& clusters, const std::vector<int>& names) {
  if (names[0] == names[1] || names[1] == names[2] || names[0] == names[2]) return 0;
  double together = 0;
  for (std::size_t i = 0; i < clusters.size(); ++i) together += clusters[i] == names[i % 3];
  return together / static_cast<double>(clusters.size());
}

TEST(Clusterer, AssignsNewRowsFromAnySubsetOfViews) {
  for (const Preset preset : {Preset::recommended, Preset::paper}) {
    const Clusterer model = Clusterer::train(three_groups(300, 1), small(3, preset));
    const std::vector<int> names = model.assign(three_groups(300, 1)).clusters;
    const Views fresh = three_groups(300, 2);
    for (const Views& given : {fresh, {fresh[0]}, {fresh[1]}}) {
      EXPECT_GT(agreement(model.assign(given).clusters, names), 0.97);
    }
  }
}

TEST(Clusterer, IncompleteSamplesJoinTheirGroups) {
  Views views = three_groups(300, 1);
  for (std::size_t v = 0; v < 2; ++v) {
    Rows kept = row_range(0, 300);
    for (std::size_t i = v; i < 300; i += 4) kept[i] = Matrix::absent;
    kept.back() = Matrix::absent;
    views[v].values = views[v].values.select_rows(kept);
  }
  const std::vector<int> clusters = Clusterer::train(views, small(3)).assign(views).clusters;
  EXPECT_GT(agreement(clusters, clusters), 0.97);
  EXPECT_EQ(clusters.back(), Clusterer::unassigned);
}

TEST(Clusterer, FindsTheNumberOfGroups) {
  const Clusterer model = Clusterer::train(three_groups(300, 1), small(std::nullopt));
  EXPECT_EQ(model.clusters(), 3U);
  EXPECT_GT(model.count_scores().size(), 10U);
}

TEST(Clusterer, ThreadsAndBatchesChangeNoBit) {
  const Views views = three_groups(200, 1);
  const Clusterer model = Clusterer::train(views, small(3), {.threads = 1});
  EXPECT_TRUE(to_bytes(model) == to_bytes(Clusterer::train(views, small(3), {.threads = 3})));
  const Matrix together = model.embedder().embed(views);
  for (std::size_t i = 0; i < 200; i += 9) {
    const Matrix alone = model.embedder().embed(dataset::select_rows(views, {&i, 1}));
    EXPECT_TRUE(std::ranges::equal(alone.row(0), together.row(i)));
  }
}

TEST(Clusterer, CopesWithOneColumnConstantsAndRepeatedRows) {
  std::vector<float> two_values(60);
  std::fill_n(two_values.begin(), 20, 1.0F);
  const Views views = {{"switch", Matrix(60, 1, two_values)},
                       {"constant", Matrix(60, 2, std::vector(120, 5.0F))}};
  for (const auto count : {std::optional<std::size_t>(2), {}}) {
    const std::vector<int> clusters = Clusterer::train(views, small(count)).assign(views).clusters;
    EXPECT_EQ(clusters, std::vector<int>(two_values.begin(), two_values.end()));
  }
  expect_refused([&] { return Clusterer::train(views, small(3)); }, {"3 clusters", "2 distinct"});
  const Matrix z = Embedder::train({views[1]}, small(1).embedder).embed(Views{views[1]});
  for (const float x : z.row(0)) EXPECT_TRUE(std::isfinite(x));
}

TEST(Neighbours, TheExactSearchIsRightAndTheApproximateOneNearly) {
  Buffer points = to_buffer(planted_view("", 700, 10, 2, Random(1)).values);
  for (std::size_t i = 0; i < 700; ++i) linalg::to_unit_length(points.row(i));
  const linalg::Neighbours exact = linalg::exact_neighbours(points, 5, {});
  const linalg::Neighbours rough = linalg::approximate_neighbours(points, 5, {.threads = 1});
  EXPECT_EQ(rough.indices, linalg::approximate_neighbours(points, 5, {.threads = 3}).indices);
  double found = 0;
  for (std::size_t i = 0; i < 700; ++i) {
    Rows order = row_range(0, 700);
    std::ranges::partial_sort(order, order.begin() + 6, {}, [&](std::size_t j) {
      return -std::inner_product(points[i], points[i] + 10, points[j], 0.0);
    });
    ASSERT_TRUE(std::ranges::equal(exact.of(i), std::span(order).subspan(1, 5)));
    for (const std::uint32_t j : rough.of(i)) found += std::ranges::count(exact.of(i), j);
  }
  EXPECT_GT(found / (700 * 5), 0.97);
}

TEST(BestFew, AgreesWithAStableSortAmongTies) {
  Random random(3);
  for (const std::size_t levels : {1, 7, 100'000}) {
    std::vector<float> scores(500);
    for (float& score : scores) score = -static_cast<float>(random.below(levels));
    Rows order = row_range(0, scores.size());
    std::ranges::stable_sort(order, {}, [&](std::size_t j) { return -scores[j]; });
    linalg::BestFew best(20, -INFINITY);
    best.offer(std::span(scores).first(333), 0);
    best.offer(std::span(scores).subspan(333), 333);
    EXPECT_TRUE(std::ranges::equal(best.positions(), std::span(order).first(20))) << levels;
  }
}

TEST(Silhouette, MatchesAWorkedExample) {
  const std::vector<float> places = {0, 1, 4, 6, 20};
  Buffer distances(5, 5);
  for (std::size_t i = 0; i < 25; ++i) {
    distances[i / 5][i % 5] = std::abs(places[i / 5] - places[i % 5]);
  }
  EXPECT_NEAR(cluster::silhouette(distances, std::vector{0, 0, 1, 1, 2}, 3),
              (4 / 5.0 + 3 / 4.0 + 1.5 / 3.5 + 3.5 / 5.5 + 0) / 5, 1e-6);
}

}  // namespace
}  // namespace manyview::testing
