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
  double held_out_gain = 0;  ///< In log-likelihood, behind the summary's score. It is not saved.

  [[nodiscard]] static Model load(const store::Reader& in);
};

void save(const Model& model, const store::Writer& out);

}  // namespace manyview::supervised
