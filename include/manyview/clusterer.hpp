#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "manyview/embedder.hpp"

namespace manyview {

struct ClustererOptions {
  std::optional<std::size_t> clusters{};  ///< Chosen from the data when empty.
  EmbedderOptions embedder{};
};

/// The evidence for one number of clusters. The highest score is chosen.
struct ClusterCountScore {
  std::size_t clusters = 0;
  double score = 0;
};

/// Where some rows belong.
struct Assignment {
  std::vector<int> clusters{};  ///< Numbered from 0, largest first, or `Clusterer::unassigned`.
  /// From 0 to 1: the share of each row's neighbours that are in its cluster. A row that has no
  /// view, or only wild ones, has 0.
  std::vector<float> confidence{};
};

/// An embedder and the clusters found with it.
class Clusterer : public Model {
 public:
  /// The cluster of a sample with no view at all.
  static constexpr int unassigned = -1;

  /// Refuses any other kind of model.
  explicit Clusterer(const Model& model);

  /// The answer for the training rows is written to `assignment` when that is given. The model
  /// keeps no row, so `assign` may put one at a border, or of a tiny cluster, elsewhere.
  [[nodiscard]] static Clusterer train(const Cohort& cohort, const ClustererOptions& options = {},
                                       const Run& run = {}, Assignment* assignment = nullptr);
  [[nodiscard]] static Clusterer train(const Views& views, const ClustererOptions& options = {},
                                       const Run& run = {}, Assignment* assignment = nullptr) {
    return train({views, {}, run}, options, run, assignment);
  }

  /// For rows old or new, from any subset of the model's views.
  [[nodiscard]] Assignment assign(const Cohort& cohort, const Run& run = {}) const;

  [[nodiscard]] std::size_t clusters() const;
  [[nodiscard]] Embedder embedder() const { return Embedder(*this); }
  /// Empty when the number of clusters was given.
  [[nodiscard]] const std::vector<ClusterCountScore>& count_scores() const;
};

/// The table that `manyview cluster` writes.
[[nodiscard]] Result to_result(const Assignment& assignment);

/// The evidence for the number of clusters, their sizes, and their agreement with any `labels`.
[[nodiscard]] std::string describe(const Clusterer& clusterer, std::span<const int> clusters,
                                   const Labels& labels, Style style);

}  // namespace manyview
