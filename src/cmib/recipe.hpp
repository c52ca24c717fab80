#pragma once

#include <algorithm>
#include <vector>

#include "dataset/schema.hpp"
#include "manyview/options.hpp"
#include "nn/loop.hpp"

namespace manyview::cmib {

/// Everything that training depends on. A preset is one set of these values.
struct Recipe {
  EmbedderOptions options;        ///< Filled in.
  std::vector<float> betas;       ///< One for each view.
  std::size_t code_dim = 32;      ///< Of each view's part of S.
  float shared_rate_factor = 30;  ///< A row of H is seen once an epoch, so it takes longer steps.
  float view_dropping = 0.1F;     ///< How often Z is trained without a view that a row has.

  // What the paper does not have: principal components before the networks, and a refiner after.
  bool project = false;
  bool refine = false;
  std::size_t neighbours = 10;
  std::size_t pairs = 256;  ///< In a batch.
  float temperature = 0.5F;
  std::size_t smoothing_steps = 30;
  float smoothing_weight = 6;
  float thinned_anchors = 0.2F;  ///< How often an anchor is encoded with views dropped.

  [[nodiscard]] nn::Schedule schedule() const {
    return {*options.epochs, *options.batch_size, *options.learning_rate};
  }

  /// About 600 steps. With few rows, more than 50 passes would learn the graph's wrong edges too.
  [[nodiscard]] nn::Schedule refiner_schedule(std::size_t rows) const {
    const std::size_t batches = (rows + pairs - 1) / pairs;
    return {std::clamp<std::size_t>(600 / batches, 5, 50), pairs, 3e-3, true};
  }
};

/// Fills in the preset's values, which may depend on the number of rows, and checks them.
[[nodiscard]] Recipe make_recipe(const EmbedderOptions& given, const dataset::TrainingData& data);

}  // namespace manyview::cmib
