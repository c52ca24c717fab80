#pragma once

#include "outcome/classes/link.hpp"
#include "outcome/classes/sets.hpp"
#include "outcome/outcome.hpp"

namespace manyview::outcome {

/// Turns the experts' evidence into probabilities, uncertainties and a prediction set.
struct ClassCalibration final : Calibration {
  Labels names;
  Activation activation;
  /// Without it the evidence is summed, as in the paper, and there are no sets.
  std::optional<ClassLink> pooling;
  SetScores set_scores;
  /// With no trusted view the label is still what the views say, but softly.
  float distrusted_sharpness = 0.1F;

  ClassCalibration(Labels classes, Activation function)
      : names(std::move(classes)), activation(function) {}
  ClassCalibration(const store::Reader& in, Activation function);

  [[nodiscard]] std::size_t outputs() const override { return names.size(); }
  [[nodiscard]] const experts::Link* link() const override { return pooling ? &*pooling : nullptr; }
  [[nodiscard]] const Labels& sides() const override { return names; }
  [[nodiscard]] const Labels& classes() const override { return names; }
  [[nodiscard]] std::unique_ptr<Answerer> answerer(const fusion::Ensemble& ensemble,
                                                   double coverage) const override;
  [[nodiscard]] Result columns(const Predictions& all, const PredictOptions& options,
                               const Run& run) const override;
  void save(const store::Writer& out) const override;
};

}  // namespace manyview::outcome
