#include "cluster/model.hpp"

#include <array>

#include "base/messages.hpp"
#include "factors/model.hpp"
#include "impute/model.hpp"
#include "manyview/model_file.hpp"
#include "store/migration.hpp"
#include "store/safetensors.hpp"
#include "supervised/model.hpp"

namespace manyview {
namespace {

template <class Kind>
Model::Fit load_fit(const store::Reader& in) {
  return std::make_shared<const Kind>(Kind::load(in));
}

Model decode(std::string_view bytes, const std::string& file) {
  store::Archive archive = store::decode(bytes);
  store::migrate(archive);
  const store::Reader in(archive);
  const std::string kind = in.text("kind");
  Model model(kind == "embedder"    ? load_fit<cmib::Model>(in)
              : kind == "clusterer" ? load_fit<cluster::Model>(in)
              : kind == "factors"   ? load_fit<factors::Model>(in)
              : kind == "imputer"   ? load_fit<impute::Model>(in)
                                    : load_fit<supervised::Model>(in),
              file);
  if (in.has("metadata")) model.metadata = in.text("metadata");
  model.holds_samples = in.has("holds_samples");
  return model;
}

}  // namespace

std::string_view version() { return MANYVIEW_VERSION; }

Model::Model(Fit fit, std::string file) : fit_(std::move(fit)), file_(std::move(file)) {
  if (std::visit([](const auto& held) { return held == nullptr; }, fit_))
    refuse("a model cannot be empty; train one or load one");
}

std::string_view Model::kind() const {
  if (const auto* own = fit<supervised::Model>()) return own->kind->model;
  return std::array{"", "embedder", "clusterer", "factors", "imputer"}[fit_.index()];
}

const std::vector<ViewSchema>& Model::views() const {
  if (const auto* own = fit<supervised::Model>()) return own->ensemble.schema;
  if (const auto* own = fit<cluster::Model>()) return own->embedder.schema;
  if (const auto* own = fit<cmib::Model>()) return own->schema;
  if (const auto* own = fit<factors::Model>()) return own->schema;
  return fit<impute::Model>()->schema;
}

const std::vector<TrainingCurve>& Model::curves() const {
  static const std::vector<TrainingCurve> none;
  if (const auto* own = fit<supervised::Model>()) return own->summary.curves;
  if (const auto* own = fit<cluster::Model>()) return own->embedder.curves;
  if (const auto* own = fit<cmib::Model>()) return own->curves;
  return none;
}

void Model::refuse_kind(std::string_view needed) const {
  refuse("the model {}{}is of the kind '{}', and this needs {}; give another file", file_,
         file_.empty() ? "" : " ", kind(), needed);
}

std::string to_bytes(const Model& model) {
  store::Archive archive;
  const store::Writer out(archive);
  out.set("kind", std::string(model.kind()));
  std::visit([&](const auto& own) { save(*own, out); }, model.fit());
  if (!model.metadata.empty()) out.set("metadata", model.metadata);
  if (model.holds_samples) out.count("holds_samples", 1);
  return store::encode(archive);
}

Model from_bytes(std::string_view bytes, const std::string& file) try {
  return decode(bytes, file);
} catch (const InputError& error) {
  refuse("cannot open the model{}{}: {}", file.empty() ? "" : " ", file, error.what());
}

}  // namespace manyview
