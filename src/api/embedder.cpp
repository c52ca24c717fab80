#include "manyview/embedder.hpp"

#include "cluster/model.hpp"
#include "cmib/encoder.hpp"
#include "cmib/train.hpp"
#include "linalg/points.hpp"

namespace manyview {
namespace {

Matrix encode(const Embedder& embedder, cmib::Representation which, const Cohort& cohort,
              const Run& run) {
  const cmib::Model& model = *embedder.fit<cmib::Model>();
  const cmib::Inputs inputs = cmib::inputs_of(model, cohort.views(), cohort.info(), run);
  return linalg::to_matrix(cmib::encode(model, which, inputs, run));
}

}  // namespace

Embedder::Embedder(const Model& model) : Model(model) {
  if (const auto* clusterer = std::get_if<std::shared_ptr<const cluster::Model>>(&fit_))
    fit_ = std::shared_ptr<const cmib::Model>(*clusterer, &(*clusterer)->embedder);
  if (fit<cmib::Model>() == nullptr) refuse_kind("the kind 'embedder'");
}

Embedder Embedder::train(const Cohort& cohort, const EmbedderOptions& options, const Run& run,
                         Matrix* shared) {
  cmib::Trained trained =
      cmib::train(cmib::prepare(cohort.measurements()), options, run, cohort.info());
  dataset::remember_reading(trained.model.schema, cohort);
  cmib::report_inputs(trained, cohort.info(), run);
  if (shared != nullptr) *shared = linalg::to_matrix(trained.shared);
  return Embedder(Model(std::make_shared<const cmib::Model>(std::move(trained.model))));
}

Matrix Embedder::embed(const Cohort& cohort, const Run& run) const {
  return encode(*this, cmib::Representation::bottleneck, cohort, run);
}

Matrix Embedder::specific(const Cohort& cohort, const Run& run) const {
  return encode(*this, cmib::Representation::specific, cohort, run);
}

const std::vector<EmbeddedView>& Embedder::summary() const { return fit<cmib::Model>()->summary; }
const std::vector<std::string>& Embedder::batches() const { return fit<cmib::Model>()->batches; }
const EmbedderOptions& Embedder::options() const { return fit<cmib::Model>()->options; }

}  // namespace manyview
