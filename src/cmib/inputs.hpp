#pragma once

#include <vector>

#include "cmib/model.hpp"
#include "manyview/run.hpp"

namespace manyview::cmib {

/// Rows as a model's networks read them: each view's components, without the effect of the batch.
/// For a model that has no components, the views themselves.
struct Inputs {
  /// A view in which a row is wild is missing, unless the row has no sound view.
  dataset::CheckedTables tables;
  std::vector<Rows> wild{};  ///< For each view.
  Rows unsound{};            ///< The rows that are wild in every view that they have.

  /// The rows that have a view.
  [[nodiscard]] Rows rows() const;
  /// The rows that have a sound view.
  [[nodiscard]] Rows sound_rows() const;
};

/// For every row of any subset of the model's views.
[[nodiscard]] Inputs inputs_of(const Model& model, const Views& views, const SampleInfo& samples,
                               const Run& run);
/// The same for views that are matched to the model already.
[[nodiscard]] Inputs inputs_of(const Model& model, dataset::CheckedTables tables,
                               const SampleInfo& samples, const Run& run);

/// Fits the model's components and batches, and gives the inputs of the training rows.
[[nodiscard]] Inputs learn_inputs(Model& model, const dataset::TrainingData& data,
                                  const SampleInfo& samples, const Run& run);

}  // namespace manyview::cmib
