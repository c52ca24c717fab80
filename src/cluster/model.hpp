#pragma once

#include <vector>

#include "manyview/clusterer.hpp"
#include "store/archive.hpp"

namespace manyview::cluster {

struct Model {
  Embedder embedder;
  Buffer centres;  ///< In Z. A row joins the cluster of the nearest.
  std::vector<ClusterCountScore> count_scores;

  [[nodiscard]] static Model load(const store::Reader& in, const Embedder& embedder);
};

/// Saves all but the embedder.
void save(const Model& model, const store::Writer& out);

}  // namespace manyview::cluster
