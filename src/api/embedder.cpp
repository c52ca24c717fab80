#include "manyview/embedder.hpp"

#include "cmib/encoder.hpp"
#include "cmib/train.hpp"
#include "linalg/points.hpp"

namespace manyview {

Embedder Embedder::train(const Views& views, const EmbedderOptions& options, const Run& run,
                         Matrix* shared, const SampleInfo& samples) {
  cmib::Trained trained = cmib::train(cmib::prepare(views), options, run, samples);
  cmib::report_inputs(trained, samples, run);
  if (shared != nullptr) *shared = linalg::to_matrix(trained.shared);
  return Embedder(std::make_shared<const cmib::Model>(std::move(trained.model)));
}

Matrix Embedder::embed(const Views& views, const Run& run, const SampleInfo& samples) const {
  const cmib::Inputs inputs = cmib::inputs_of(*model_, views, samples, run);
  return linalg::to_matrix(cmib::encode(*model_, cmib::Representation::bottleneck, inputs, run));
}

Matrix Embedder::specific(const Views& views, const Run& run, const SampleInfo& samples) const {
  const cmib::Inputs inputs = cmib::inputs_of(*model_, views, samples, run);
  return linalg::to_matrix(cmib::encode(*model_, cmib::Representation::specific, inputs, run));
}

const std::vector<ViewSchema>& Embedder::views() const { return model_->schema; }
const std::vector<EmbeddedView>& Embedder::summary() const { return model_->summary; }
const std::vector<std::string>& Embedder::batches() const { return model_->batches; }
const EmbedderOptions& Embedder::options() const { return model_->options; }
const std::vector<TrainingCurve>& Embedder::curves() const { return model_->curves; }

}  // namespace manyview
