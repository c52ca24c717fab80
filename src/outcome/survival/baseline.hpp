#pragma once

#include <optional>
#include <span>

#include "metrics/outcome_metrics.hpp"
#include "outcome/ordered.hpp"

namespace manyview::outcome {

/// Turns a pooled opinion into a risk and a survival curve: S(t) = exp(−H(t) e^risk).
struct Baseline final : OrderedCalibration {
  float slope = 1;  ///< risk = slope · opinion
  /// What a file holds: H at the mean time of each run of at least five samples. The last is the
  /// end of the follow-up. In formats 1 to 3, H at each event.
  metrics::Steps knots;
  std::size_t substeps = 1;     ///< In which H rises evenly from one knot to the next.
  metrics::Steps hazard;        ///< H, with those steps.
  bool always_answers = false;  ///< In formats 1 to 4 a curve goes on level past the follow-up.

  /// Fits a Cox model to held-out opinions, with Breslow's H. `all` has every row's.
  void fit(std::span<const FollowUp> all, const HeldOutOpinions& held_out);
  void load(const store::Reader& model);

  /// NaN past the follow-up.
  [[nodiscard]] double survival(double risk, double time) const;
  /// The same, but level from there on, for a score that must have an answer.
  [[nodiscard]] double last_known_survival(double risk, double time) const;

  [[nodiscard]] double unit() const override { return slope; }
  /// The median time is the first at which the survival is a half or less.
  void complete(Prediction& answer, const Pooled& row, double coverage) const override;
  [[nodiscard]] Result columns(const Predictions& all, const PredictOptions& options,
                               const Run& run) const override;
  void save(const store::Writer& model) const override;
};

}  // namespace manyview::outcome
