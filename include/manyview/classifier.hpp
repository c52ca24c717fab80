#pragma once

#include "manyview/supervised.hpp"

namespace manyview {

/// A trained SMDC model.
class Classifier : public SupervisedModel {
 public:
  explicit Classifier(const Model& model) : SupervisedModel(model, "classify") {}

  /// An empty label is unknown. `groups` is as in `SampleInfo`.
  [[nodiscard]] static Classifier train(const Views& views, const Labels& labels,
                                        const TrainOptions& options = {}, const Run& run = {},
                                        const Labels& groups = {}) {
    const Cohort cohort(views, {.task = "classify", .labels = labels, .groups = groups}, run);
    return Classifier(SupervisedModel::train(cohort, options, run));
  }
};

}  // namespace manyview
