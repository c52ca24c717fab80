#pragma once

#include "kernels/dirichlet.hpp"
#include "kernels/elementwise.hpp"
#include "manyview/options.hpp"
#include "nn/loop.hpp"

namespace manyview::classify {

/// Everything that training depends on. A preset is one set of these values.
struct Recipe {
  ClassifierOptions options;  ///< Filled in; an empty learning rate is to be cross-validated.

  /// With 0, the views' networks train together on their summed evidence, as in the paper.
  /// Otherwise each trains alone, once for each fold, and the folds fit the safeguards.
  std::size_t folds = 0;
  bool log_loss = false;  ///< In place of the paper's squared error.
  bool cosine_decay = false;
  float dropout = 0;
  float l2 = 1e-5F;

  // Parts of the cross-fitted model, which the ablation switches off one at a time.
  bool favour_relevant = true;
  bool rank_skewed = true;
  bool join_ranks = true;
  bool join_bins = true;
  bool fit_weights = true;
  bool watch_views = true;
  bool learn_from_unlabelled = true;
  float blanking = 0.15F;  ///< How often a joined network trains without one of its views.

  [[nodiscard]] nn::Schedule schedule() const;

  /// The paper anneals its two penalties over the first ten epochs.
  [[nodiscard]] kernels::DirichletTerms terms(std::size_t epoch) const;
};

/// Fills in the preset's values, which may depend on the number of labelled rows, and checks them.
[[nodiscard]] Recipe make_recipe(ClassifierOptions options, std::size_t rows);

[[nodiscard]] kernels::Function evidence_function(Activation activation);

}  // namespace manyview::classify
