#include "supervised/model.hpp"

#include <algorithm>

#include "base/messages.hpp"
#include "base/spelling.hpp"
#include "nn/curve.hpp"
#include "options/list.hpp"

namespace manyview::supervised {
namespace {

// The file calls every score "accuracy".
void save_summary(const TrainingSummary& summary, const store::Writer& out) {
  out.count("labelled_rows", summary.labelled_rows);
  out.count("unlabelled_rows", summary.unlabelled_rows);
  if (summary.score) out.set("accuracy", *summary.score);
  out.set("accuracy_name", summary.score_name);
  out.list("curve", summary.curves);
  out.count("source", summary.sources.size());
  for (std::size_t i = 0; const SourceSummary& source : summary.sources) {
    const store::Writer item = out.in("source", i++);
    item.set("name", source.name);
    item.count("is_view", source.is_view ? 1 : 0);
    item.set("weight", source.weight);
    if (source.score) item.set("accuracy", *source.score);
  }
  if (!summary.beats_chance) out.count("at_chance", 1);
  if (!summary.panel.empty()) out.count("marker", summary.panel.size());
  for (std::size_t i = 0;
       const auto& [view, column, frequency, direction, level, effect_on] : summary.panel) {
    const store::Writer item = out.in("marker", i++);
    item.set("view", view);
    item.set("column", column);
    item.set("frequency", frequency);
    item.set("trend", Labels{direction, level, effect_on});
  }
  if (summary.recipe.view_experts.empty()) return;
  const store::Writer recipe = out.in("recipe");
  recipe.set("view_experts", summary.recipe.view_experts);
  recipe.set("joined_experts", summary.recipe.joined_experts);
  recipe.count("refits", summary.recipe.refits ? 1 : 0);
  recipe.count("embeds", summary.recipe.embeds ? 1 : 0);
  recipe.set("race_share", summary.recipe.race_share);
  recipe.count("folds", summary.recipe.folds);
}

Recipe load_recipe(const store::Reader& in) {
  if (!in.has("view_experts")) return {};
  return {in.texts("view_experts"), in.texts("joined_experts"), in.count("refits") == 1,
          in.count("embeds") == 1,  in.number("race_share"),    in.count("folds")};
}

TrainingSummary load_summary(const store::Reader& in, std::size_t views) {
  in.require(in.count("source") >= views, "source");
  const auto score = [](const store::Reader& from) {
    return from.has("accuracy") ? std::optional(from.number("accuracy")) : std::nullopt;
  };
  const auto source = [&](const store::Reader& item) {
    return SourceSummary{item.text("name"), item.count("is_view") == 1, score(item),
                         item.number("weight")};
  };
  const auto marker = [](const store::Reader& item) {
    Labels trend = item.has("trend") ? item.texts("trend") : Labels();  // from format 5
    trend.resize(3);
    return PanelMarker{
        item.text("view"), item.text("column"), item.number("frequency"), trend[0], trend[1],
        trend[2]};
  };
  return {in.count("labelled_rows"),
          in.count("unlabelled_rows"),
          load_recipe(in.in("recipe")),
          in.list("source", source),
          score(in),
          in.text("accuracy_name"),
          in.list("curve", load_curve),
          !in.has("at_chance"),
          in.has("marker") ? in.list("marker", marker) : std::vector<PanelMarker>()};
}

}  // namespace

void save(const Model& model, const store::Writer& out) {
  out.set("kind", std::string(model.kind->model));
  save(model.ensemble, out);
  model.calibration->save(out);
  options::save_copy(model.options, out.in("options"), *model.kind);
  save_summary(model.summary, out.in("summary"));
}

Model Model::load(const store::Reader& in) {
  const auto kind = std::ranges::find(outcome::kinds(), in.text("kind"), &Task::model);
  if (kind == outcome::kinds().end())
    refuse("its kind {} is unknown to this release; install a newer one", shown(in.text("kind")));
  Model model{*kind};
  options::load(options::list(model.options, **kind), in.in("options"));
  model.calibration = model.kind->load(in, model.options);
  model.ensemble = fusion::Ensemble::load(in, model.calibration->outputs());
  model.summary = load_summary(in.in("summary"), model.ensemble.schema.size());
  return model;
}

}  // namespace manyview::supervised
