#pragma once

#include <span>
#include <vector>

#include "cmib/recipe.hpp"
#include "features/features.hpp"
#include "nn/learner.hpp"

namespace manyview::cmib {

/// What every stage of training reads.
struct Problem {
  const dataset::TrainingData& data;
  Recipe recipe;
  std::vector<features::Features> features;  ///< One for each view.

  std::vector<double> weights;  ///< Of each view in the losses, from 0 to 1.

  /// `inputs` and `view_weights` are those of the views' components. Without them, each view's
  /// columns are scaled as the paper does, and all views count alike.
  Problem(const dataset::TrainingData& training_data, Recipe filled_recipe,
          std::vector<features::Features> inputs = {}, std::vector<double> view_weights = {});

  [[nodiscard]] std::size_t views() const { return features.size(); }
  [[nodiscard]] std::size_t batch_capacity() const;

  /// A network with the recipe's hidden layers. Only a decoder passes a gradient to its input.
  [[nodiscard]] nn::Learner encoder(std::size_t view, std::size_t outputs, Random& random) const;
  [[nodiscard]] nn::Learner decoder(std::size_t inputs, std::size_t outputs, Random& random) const;

  /// Fills `batch` with the rows that have the view, and `positions` with their places in `rows`.
  void gather(std::size_t view, std::span<const std::size_t> rows, features::Batch& batch,
              std::vector<std::size_t>& positions) const;
};

/// Makes a copy of `rows` the learner's input.
void feed(nn::Learner& learner, ConstBlock rows);

}  // namespace manyview::cmib
