#pragma once

#include <optional>
#include <vector>

#include "cmib/refiner.hpp"
#include "dataset/schema.hpp"
#include "features/batch_shifts.hpp"
#include "features/features.hpp"
#include "features/projection.hpp"
#include "manyview/embedder.hpp"
#include "nn/network.hpp"

namespace manyview::cmib {

/// What the default preset puts between a view and its networks.
struct ViewComponents {
  features::Projection projection;
  std::optional<features::BatchShifts> batch_shifts{};
  std::vector<float> variances{};  ///< Of each component, without the batches' effect.
};

struct ViewNetworks {
  features::Features features;  ///< Of the view's components, when the model has them.
  nn::Network specific;         ///< Gives the view's part of S.
  nn::Network bottleneck;  ///< Gives p(z | x): first what decides its precision, then its mean.
};

struct Model {
  dataset::Schema schema;
  EmbedderOptions options;
  std::vector<ViewComponents> components;  ///< One for each view, or none.
  std::vector<ViewNetworks> views;
  std::vector<EmbeddedView> summary;  ///< With weights when there are `components`.
  std::vector<std::string> batches;   ///< "" for one of fewer than five samples.
  std::vector<TrainingCurve> curves;
  std::optional<Refiner> refiner{};

  [[nodiscard]] std::size_t dim() const { return *options.dim; }
  [[nodiscard]] static Model load(const store::Reader& in);
};

void save(const ViewComponents& view, const store::Writer& out);
void save(const ViewNetworks& view, const store::Writer& out);
void save(const Model& model, const store::Writer& out);

}  // namespace manyview::cmib
