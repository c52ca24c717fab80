#include <gtest/gtest.h>

#include <cmath>

#include "cmib/reconstruction.hpp"
#include "manyview/clusterer.hpp"
#include "metrics/cluster_metrics.hpp"
#include "support/planted.hpp"

// Past 4,096 columns, a decoder rebuilds a random signed sum of them.
namespace manyview::testing {
namespace {

constexpr std::size_t width = 6000;

// What a decoder is asked to give for the one row of `batch`.
std::vector<float> sketch_of(const features::Batch& batch) {
  nn::Learner decoder({1, {1}, cmib::target_width(width)}, 1, Random(0));
  decoder.input().reset(1, 1);
  decoder.input().rows = 1;
  cmib::reconstruction_error(batch, 1, decoder);
  const std::span<const float> residual = decoder.output().row(0);
  return {residual.begin(), residual.end()};
}

TEST(Sketch, KeepsTheMeanSquareAndIsTheSameForDenseAndSparseRows) {
  features::Batch dense, sparse;
  dense.reset(1, width);
  sparse.reset(1, width, true);
  const std::span<float> row = dense.add_dense_row();
  for (std::uint32_t column = 0; column < width; column += 2) {
    row[column] = 2;  // all of one sign, so that sums without random signs would be too large
    sparse.sparse.columns.push_back(column);
    sparse.sparse.values.push_back(2);
  }
  sparse.sparse.starts.push_back(width / 2);

  const std::vector<float> sketch = sketch_of(dense);
  ASSERT_EQ(sketch.size(), 2048U);
  double squares = 0;
  for (const float x : sketch) squares += x * x;
  EXPECT_NEAR(squares / 2048, 2, 0.2);
  EXPECT_EQ(sketch, sketch_of(sparse));
}

TEST(Sketch, ClustersThatOnlyTheLastColumnsShowAreFound) {
  constexpr std::size_t rows = 90;
  Random random(1);
  std::vector<float> values(rows * width);
  std::vector<int> truth;
  for (std::size_t i = 0; i < rows; ++i) {
    truth.push_back(static_cast<int>(i % 3));
    for (std::size_t j = 0; j < width; ++j) {
      values[i * width + j] = random.normal() + (j >= 4500 && j % 3 == i % 3 ? 3.0F : 0.0F);
    }
  }
  const Views views = {{"wide", Matrix(rows, width, std::move(values))}};
  const Clusterer model = Clusterer::train(views, {3, {.preset = Preset::paper, .hidden = {16}}});
  EXPECT_GT(metrics::cluster_metrics(truth, model.assign(views).clusters).front().value, 0.85);
}

}  // namespace
}  // namespace manyview::testing
