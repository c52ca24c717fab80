#pragma once

#include <vector>

#include "data/schema.hpp"
#include "manyview/options.hpp"
#include "nn/loop.hpp"

namespace manyview::embed {

inline constexpr std::size_t most_dimensions = 4096;

/// Everything that training depends on. A preset is one set of these values.
struct Recipe {
  EmbedderOptions options;        ///< Filled in.
  std::vector<float> betas;       ///< One for each view.
  std::size_t code_dim = 32;      ///< Of each view's part of S.
  float shared_rate_factor = 30;  ///< A row of H is seen once an epoch, so it takes longer steps.
  float view_dropping = 0.1F;     ///< How often Z is trained without a view that a row has.

  [[nodiscard]] nn::Schedule schedule() const {
    return {*options.epochs, *options.batch_size, *options.learning_rate};
  }
};

/// Fills in the preset's values, which may depend on the number of rows, and checks them.
[[nodiscard]] Recipe make_recipe(EmbedderOptions options, const data::TrainingData& data);

}  // namespace manyview::embed
