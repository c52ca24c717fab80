#pragma once

#include "outcome/outcome.hpp"

namespace manyview::supervised {

/// A model of any outcome.
struct Model {
  const outcome::Kind* kind = nullptr;
  fusion::Ensemble ensemble{};
  std::shared_ptr<const outcome::Calibration> calibration{};
  TrainOptions options{};
  TrainingSummary summary{};

  [[nodiscard]] static Model load(const store::Reader& in);
};

void save(const Model& model, const store::Writer& out);

}  // namespace manyview::supervised
