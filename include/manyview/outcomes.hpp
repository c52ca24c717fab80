#pragma once

#include <span>

#include "manyview/supervised.hpp"

// Models of outcomes that are not classes: a measurement, and the time to an event.
namespace manyview {

/// Predicts a measurement, with an interval.
class Regressor : public SupervisedModel {
 public:
  explicit Regressor(const Model& model) : SupervisedModel(model, "regress") {}

  /// A value of NaN is unknown. `groups` is as in `SampleInfo`.
  [[nodiscard]] static Regressor train(const Views& views, std::span<const double> values,
                                       const TrainOptions& options = {}, const Run& run = {},
                                       const Labels& groups = {});
};

/// How long a sample was followed, and whether that ended in the event. A time of NaN is unknown.
struct FollowUp {
  double time = 0;
  bool event = false;
};

/// Predicts the time to an event from right-censored follow-up, under proportional hazards.
class SurvivalModel : public SupervisedModel {
 public:
  explicit SurvivalModel(const Model& model) : SupervisedModel(model, "survival") {}

  /// `groups` is as in `SampleInfo`.
  [[nodiscard]] static SurvivalModel train(const Views& views, std::span<const FollowUp> follow_ups,
                                           const TrainOptions& options = {}, const Run& run = {},
                                           const Labels& groups = {});

  /// The chance of no event up to and including `time`. NaN past the follow-up.
  [[nodiscard]] double survival(double risk, double time) const;

  /// The times at which the curves step, ascending, and last the end of the follow-up.
  [[nodiscard]] std::span<const double> times() const;
};

/// Harrell's concordance, over the rows that have a risk, a time and a status.
[[nodiscard]] double concordance(std::span<const double> risks, std::span<const double> times,
                                 const Labels& statuses);

using RegressionPredictor = Predictor;
using SurvivalPredictor = Predictor;

}  // namespace manyview
