#include "cluster/model.hpp"

#include <algorithm>

#include "base/team.hpp"
#include "cluster/nearest.hpp"
#include "data/points.hpp"

namespace manyview::cluster {

std::vector<int> Anchors::assign(Block z, const Run& run) const {
  constexpr std::size_t chunk = 960;
  const Landmarks landmarks(points);
  std::vector<int> assigned(z.rows);
  Monitor monitor(run, "assigning clusters", static_cast<double>(z.rows));
  Team team(std::min(thread_count(run), z.rows / chunk + 1), &monitor);
  team.run_chunks(z.rows, chunk, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t i = begin; i < end && !centre.empty(); ++i)
      data::to_direction(z.row(i), centre);
    const std::span<int> out = std::span(assigned).subspan(begin, end - begin);
    landmarks.nearest(z.row_slice(begin, out.size()), out);
    for (int& anchor : out) anchor = static_cast<int>(clusters[anchor]);
    monitor.advance(static_cast<double>(out.size()));
  });
  return assigned;
}

void save(const Anchors& anchors, const store::Writer& out) {
  out.floats("centre", anchors.centre);
  out.tensor("points", anchors.points);
  out.counts("clusters", anchors.clusters);
}

Anchors Anchors::load(const store::Reader& in, std::size_t dim) {
  Anchors anchors{in.floats("centre"), {}, in.counts("clusters")};
  anchors.points = in.tensor("points", anchors.clusters.size(), dim);
  in.require(anchors.centre.empty() || anchors.centre.size() == dim, "centre");
  in.require(std::ranges::max(anchors.clusters) < anchors.clusters.size(), "clusters");
  return anchors;
}

void save(const Model& model, const store::Writer& out) {
  save(model.anchors, out.in("anchors"));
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
  return {embedder, Anchors::load(in.in("anchors"), *embedder.options().dim),
          in.list("count_score", score)};
}

}  // namespace manyview::cluster
