#include "cmib/model.hpp"

#include <algorithm>
#include <array>

#include "nn/curve.hpp"
#include "options/list.hpp"

namespace manyview::cmib {
namespace {

constexpr std::array figures = {std::pair{"weight", &EmbeddedView::weight},
                                std::pair{"shared_variance", &EmbeddedView::shared_variance},
                                std::pair{"own_variance", &EmbeddedView::own_variance}};

EmbeddedView load_summary(const store::Reader& in, const std::string& view) {
  EmbeddedView summary{view};
  for (const auto& [name, member] : figures) {
    if (!in.has(name)) continue;  // format 1 has none, and the preset 'paper' no weight
    summary.*member = in.number(name);
    in.require(summary.*member >= 0 && summary.*member <= 1, name);
  }
  return summary;
}

ViewComponents load_components(const store::Reader& in, std::size_t v, std::size_t width,
                               std::size_t batches) {
  ViewComponents view{features::Projection::load(in, v, width), {}, in.floats("variances")};
  const std::size_t count = view.projection.components();
  in.require(view.variances.size() == count && std::ranges::min(view.variances) >= 0, "variances");
  if (batches > 0) view.batch_shifts = features::BatchShifts::load(in, batches, count);
  return view;
}

}  // namespace

void save(const ViewComponents& view, const store::Writer& out) {
  save(view.projection, out);
  out.floats("variances", view.variances);
  if (view.batch_shifts) save(*view.batch_shifts, out);
}

void save(const ViewNetworks& view, const store::Writer& out) {
  save(view.features, out);
  save(view.specific, out.in("specific"));
  save(view.bottleneck, out.in("bottleneck"));
}

void save(const Model& model, const store::Writer& out) {
  options::save_copy(model.options, out.in("options"));
  out.in("options").count("code_dim", model.views.front().specific.outputs());
  out.list("view", model.schema);
  if (!model.components.empty()) out.list("components", model.components);
  if (!model.batches.empty()) out.set("batches", model.batches);
  out.list("encoder", model.views);
  for (std::size_t v = 0; v < model.summary.size(); ++v) {
    for (const auto& [name, member] : figures) {
      if (const auto& value = model.summary[v].*member) out.in("summary", v).set(name, *value);
    }
  }
  out.list("curve", model.curves);
  if (model.refiner) save(*model.refiner, out.in("refiner"));
}

Model Model::load(const store::Reader& in) {
  Model model;
  model.schema = dataset::load_schema(in);
  model.curves = in.list("curve", load_curve);
  options::load(options::list(model.options), in.in("options"));
  std::vector<std::size_t> widths = dataset::widths_of(model.schema);
  if (in.has("components") && in.has("batches")) model.batches = in.texts("batches");
  for (std::size_t v = 0; v < widths.size(); ++v) {
    model.summary.push_back(load_summary(in.in("summary", v), model.schema[v].name));
    if (!in.has("components")) continue;
    in.require(model.summary[v].weight > 0, "summary");
    model.components.push_back(
        load_components(in.in("components", v), v, widths[v], model.batches.size()));
    widths[v] = model.components[v].projection.components();
  }
  const std::size_t code_dim = in.in("options").count("code_dim");
  for (std::size_t v = 0; v < widths.size(); ++v) {
    const store::Reader view = in.in("encoder", v);
    const features::Features features = features::Features::load(view, widths);
    const features::Features::Part& first = features.parts.front();
    view.require(model.components.empty() ||
                     (first.table == v && first.scaler.scale() == features::Scale::z_scores &&
                      first.scaler.outputs() == widths[v] && features.width() == widths[v]),
                 "input");
    model.views.push_back(
        {features, nn::Network::load(view.in("specific"), features.width(), code_dim),
         nn::Network::load(view.in("bottleneck"), features.width(), 2 * model.dim())});
  }
  if (in.in("refiner").has("layer")) model.refiner = Refiner::load(in.in("refiner"), model.dim());
  return model;
}

}  // namespace manyview::cmib
