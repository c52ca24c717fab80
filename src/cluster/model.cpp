#include "cluster/model.hpp"

namespace manyview::cluster {

Assignment Model::assign(const cmib::Inputs& inputs, const Run& run) const {
  const std::size_t rows = inputs.tables.front().present.size();
  Assignment out{std::vector(rows, Clusterer::unassigned), std::vector<float>(rows)};
  std::visit([&](const auto& kind) { kind.assign(embedder, inputs, inputs.rows(), out, run); },
             rule);
  for (const std::size_t row : inputs.unsound) out.confidence[row] = 0;
  return out;
}

Assignment Model::assign(const Views& views, const SampleInfo& samples, const Run& run) const {
  return assign(cmib::inputs_of(embedder, views, samples, run), run);
}

void save(const Model& model, const store::Writer& out) {
  save(model.embedder, out);
  if (const auto* centres = std::get_if<Centres>(&model.rule)) {
    out.tensor("centres", centres->points);
  } else {
    save(std::get<Exemplars>(model.rule), out.in("exemplars"));
  }
  out.count("clusters", model.count);
  out.count("count_score", model.count_scores.size());
  for (std::size_t i = 0; const ClusterCountScore& score : model.count_scores) {
    const store::Writer item = out.in("count_score", i++);
    item.count("clusters", score.clusters);
    item.set("score", score.score);
  }
}

Model Model::load(const store::Reader& in) {
  constexpr std::size_t most_saved = 1 << 20;
  const auto score = [](const store::Reader& item) {
    return ClusterCountScore{item.count("clusters"), item.number("score")};
  };
  Model model{
      cmib::Model::load(in), {}, in.list("count_score", score), in.count("clusters", most_saved)};
  if (in.in("exemplars").has("neighbours")) {
    model.rule = Exemplars::load(in.in("exemplars"), model.embedder, model.count);
  } else {
    Buffer centres = in.tensor("centres");
    in.require(centres.rows() <= model.count && centres.cols() == model.embedder.dim(), "centres");
    model.rule = Centres{std::move(centres)};
  }
  return model;
}

}  // namespace manyview::cluster
