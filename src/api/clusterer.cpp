#include "manyview/clusterer.hpp"

#include "cluster/markers.hpp"
#include "cluster/train.hpp"
#include "dataset/matching.hpp"

namespace manyview {

Clusterer::Clusterer(std::shared_ptr<const cluster::Model> model)
    : model_(std::move(model)), embedder_({model_, &model_->embedder}) {}

Clusterer Clusterer::train(const Views& views, const ClustererOptions& options, const Run& run,
                           Assignment* assignment, const SampleInfo& samples) {
  cluster::Trained trained = cluster::train(views, options, run, samples);
  if (assignment != nullptr) *assignment = std::move(trained.assignment);
  return Clusterer(std::make_shared<const cluster::Model>(std::move(trained.model)));
}

std::vector<int> Clusterer::assign(const Views& views, const Run& run,
                                   const SampleInfo& samples) const {
  return model_->assign(views, samples, run).clusters;
}

Assignment Clusterer::assign_with_confidence(const Views& views, const Run& run,
                                             const SampleInfo& samples) const {
  return model_->assign(views, samples, run);
}

std::size_t Clusterer::clusters() const { return model_->clusters(); }
const Embedder& Clusterer::embedder() const { return embedder_; }
const std::vector<ClusterCountScore>& Clusterer::count_scores() const {
  return model_->count_scores;
}

Explanation explain(const Clusterer& clusterer, const Views& views, const ExplainOptions& options,
                    const Run& run, const SampleInfo& samples) {
  const cluster::Model& model = *clusterer.model_;
  const dataset::CheckedTables tables = dataset::match(model.embedder.schema, views, run);
  const cmib::Inputs inputs = cmib::inputs_of(model.embedder, tables, samples, run);
  return cluster::Markers(model, tables, inputs, model.assign(inputs, run).clusters, run)
      .explanation(options);
}

}  // namespace manyview
