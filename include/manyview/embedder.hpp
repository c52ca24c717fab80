#pragma once

#include <optional>
#include <string>
#include <vector>

#include "manyview/model.hpp"

namespace manyview {

/// What training found out about one view. A model of format version 1 has none of the figures.
struct EmbeddedView {
  std::string name{};
  /// Its share of the say in the embedding and the clusters. The preset `paper` has none.
  std::optional<double> weight{};
  /// The part of its variance that the other views account for.
  std::optional<double> shared_variance{};
  /// The further part that its own code in S accounts for.
  std::optional<double> own_variance{};
};

/// A trained CMIB-Nets model.
class Embedder : public Model {
 public:
  /// Also takes the embedder out of a clusterer. Refuses any other kind of model.
  explicit Embedder(const Model& model);

  /// H exists only for the training rows, so it is written to `shared` when that is given.
  [[nodiscard]] static Embedder train(const Cohort& cohort, const EmbedderOptions& options = {},
                                      const Run& run = {}, Matrix* shared = nullptr);
  [[nodiscard]] static Embedder train(const Views& views, const EmbedderOptions& options = {},
                                      const Run& run = {}, Matrix* shared = nullptr) {
    return train({views, {}, run}, options, run, shared);
  }

  /// Z, the bottleneck, from any subset of the model's views. A sample with no view gets zeros.
  [[nodiscard]] Matrix embed(const Cohort& cohort, const Run& run = {}) const;

  /// S, the views' own codes side by side. A missing view's code is zeros.
  [[nodiscard]] Matrix specific(const Cohort& cohort, const Run& run = {}) const;

  /// One for each of `views`.
  [[nodiscard]] const std::vector<EmbeddedView>& summary() const;
  /// The batches that it was trained with. One of fewer than five samples has an empty name.
  [[nodiscard]] const std::vector<std::string>& batches() const;
  /// The options in effect, with the preset's values filled in.
  [[nodiscard]] const EmbedderOptions& options() const;
};

}  // namespace manyview
