#include "cluster/model.hpp"

namespace manyview::cluster {

void save(const Model& model, const store::Writer& out) {
  out.tensor("centres", model.centres);
  out.count("count_score", model.count_scores.size());
  for (std::size_t i = 0; const ClusterCountScore& score : model.count_scores) {
    const store::Writer item = out.in("count_score", i++);
    item.count("clusters", score.clusters);
    item.set("score", score.score);
  }
}

Model Model::load(const store::Reader& in, const Embedder& embedder) {
  const auto score = [](const store::Reader& item) {
    return ClusterCountScore{item.count("clusters"), item.number("score")};
  };
  Buffer centres = in.tensor("centres");
  in.require(centres.cols() == *embedder.options().dim, "centres");
  return {embedder, std::move(centres), in.list("count_score", score)};
}

}  // namespace manyview::cluster
