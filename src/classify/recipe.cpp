#include "classify/recipe.hpp"

#include <algorithm>

#include "nn/settings.hpp"

namespace manyview::classify {
namespace {

using nn::fill;

// Few rows need more passes to take enough steps; many rows need fewer.
std::size_t recommended_epochs(std::size_t rows) {
  if (rows < 750) return 80;
  return std::clamp<std::size_t>(1'000'000 / rows, 4, 40);
}

}  // namespace

Recipe make_recipe(ClassifierOptions options, std::size_t rows) {
  const bool paper = options.preset == Preset::paper;
  if (options.hidden.empty()) options.hidden = {256};
  fill(options.batch_size, 128);
  fill(options.epochs, paper ? 100 : recommended_epochs(rows));
  fill(options.activation, paper ? Activation::relu : Activation::exp);
  fill(options.dissonance_weight, paper ? 1 : 0);
  fill(options.kl_weight, paper ? 1 : 0);
  if (!paper) fill(options.learning_rate, 6e-3);

  nn::check_settings(options);
  nn::require_range("the dissonance weight", *options.dissonance_weight, 0, 1e6);
  nn::require_range("the KL weight", *options.kl_weight, 0, 1e6);
  if (paper) return {.options = options};
  return {.options = options, .folds = 4, .log_loss = true, .cosine_decay = true, .dropout = 0.2F};
}

nn::Schedule Recipe::schedule() const {
  return {*options.epochs, *options.batch_size, *options.learning_rate, cosine_decay, l2};
}

kernels::DirichletTerms Recipe::terms(std::size_t epoch) const {
  const double annealing = std::min(1.0, static_cast<double>(epoch) / 10);
  return {.squared_error = log_loss ? 0.0F : 1.0F,
          .log_loss = log_loss ? 1.0F : 0.0F,
          .dissonance = static_cast<float>(annealing * *options.dissonance_weight),
          .kl = static_cast<float>(annealing * *options.kl_weight)};
}

kernels::Function evidence_function(Activation activation) {
  if (activation == Activation::relu) return kernels::Function::relu;
  return activation == Activation::softplus ? kernels::Function::softplus
                                            : kernels::Function::capped_exp;
}

}  // namespace manyview::classify
