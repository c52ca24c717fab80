#pragma once

#include <span>
#include <vector>

#include "manyview/clusterer.hpp"
#include "store/archive.hpp"

namespace manyview::cluster {

/// A bounded set of points in Z, each with a cluster. A row joins the cluster of its nearest one.
struct Anchors {
  std::vector<float> centre;  ///< If not empty, rows are compared by their direction from here.
  Buffer points;
  std::vector<std::size_t> clusters;

  /// Overwrites `z` with the directions, where those are used.
  [[nodiscard]] std::vector<int> assign(Block z, const Run& run) const;

  [[nodiscard]] static Anchors load(const store::Reader& in, std::size_t dim);
};

void save(const Anchors& anchors, const store::Writer& out);

struct Model {
  Embedder embedder;
  Anchors anchors;
  std::vector<ClusterCountScore> count_scores;

  [[nodiscard]] static Model load(const store::Reader& in, const Embedder& embedder);
};

/// Saves all but the embedder.
void save(const Model& model, const store::Writer& out);

}  // namespace manyview::cluster
