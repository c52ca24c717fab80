#pragma once

#include "dataset/schema.hpp"
#include "outcome/outcome.hpp"

namespace manyview::supervised {

/// All that the recipe knows of a cohort. It is measured once, on the whole of it, and handed to
/// every training on a part, so that folds score the recipe that is shipped.
struct CohortSize {
  std::size_t labelled = 0;
  std::size_t unlabelled = 0;
  std::size_t classes = 0;  ///< 0 for an outcome that is a number.
  std::size_t columns = 0;  ///< Of a view, on average.
  /// The labelled rows, or fewer if they come in groups or some outcome is rare.
  std::size_t telling = 0;

  CohortSize(const dataset::TrainingData& data, const outcome::Target& target,
             const Labels& groups);
};

/// Also fills in the options of the networks that the user left open.
[[nodiscard]] Recipe choose_recipe(const CohortSize& size, TrainOptions& options);

}  // namespace manyview::supervised
