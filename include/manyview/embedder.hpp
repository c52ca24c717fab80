#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "manyview/options.hpp"
#include "manyview/run.hpp"
#include "manyview/view.hpp"

namespace manyview {

namespace cmib {
struct Model;
}

/// What is known of the rows besides their views. Each list is empty, or has a text for each row.
struct SampleInfo {
  /// The site, run or day of each row, whose effect is taken out. The rows of a batch that the
  /// model has not seen are aligned together, so their answers depend on each other.
  Labels batches{};
  std::vector<std::string> ids{};  ///< To name rows in messages.
};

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

/// A trained CMIB-Nets model: an immutable value, cheap to copy and safe to share between threads.
class Embedder {
 public:
  /// H exists only for the training rows, so it is written to `shared` when that is given.
  [[nodiscard]] static Embedder train(const Views& views, const EmbedderOptions& options = {},
                                      const Run& run = {}, Matrix* shared = nullptr,
                                      const SampleInfo& samples = {});

  /// Z, the bottleneck, from any subset of the model's views. A sample with no view gets zeros.
  [[nodiscard]] Matrix embed(const Views& views, const Run& run = {},
                             const SampleInfo& samples = {}) const;

  /// S, the views' own codes side by side. A missing view's code is zeros.
  [[nodiscard]] Matrix specific(const Views& views, const Run& run = {},
                                const SampleInfo& samples = {}) const;

  [[nodiscard]] const std::vector<ViewSchema>& views() const;
  /// One for each of `views`.
  [[nodiscard]] const std::vector<EmbeddedView>& summary() const;
  /// The batches that it was trained with.
  [[nodiscard]] const std::vector<std::string>& batches() const;
  /// The options in effect, with the preset's values filled in.
  [[nodiscard]] const EmbedderOptions& options() const;
  [[nodiscard]] const std::vector<TrainingCurve>& curves() const;

 private:
  friend class Clusterer;
  friend class ModelFile;
  explicit Embedder(std::shared_ptr<const cmib::Model> model) : model_(std::move(model)) {}

  std::shared_ptr<const cmib::Model> model_;
};

}  // namespace manyview
