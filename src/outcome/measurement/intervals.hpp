#pragma once

#include <span>
#include <utility>
#include <vector>

#include "outcome/ordered.hpp"

namespace manyview::outcome {

/// Turns a pooled opinion into a measurement and its interval.
///
/// The size σ of an error is predicted from the opinion and from which views count. The interval
/// then takes its quantiles from the held-out errors over σ, as in normalised conformal prediction.
class Intervals final : public OrderedCalibration {
 public:
  /// An opinion is a z-score by this centre and spread. Until it is fitted it gives no interval.
  Intervals(double centre, double spread) : centre_(centre), spread_(spread) {}
  Intervals(const store::Reader& in, std::size_t views);

  /// `z_scores` has each row's true one.
  void fit(const HeldOutAnswers& held_out, std::span<const float> z_scores);
  /// Makes every interval this many times as wide, if that is wider.
  void widen(double factor);

  [[nodiscard]] double z_score(double value) const { return (value - centre_) / spread_; }
  [[nodiscard]] double unit() const override { return spread_; }
  /// The interval always holds the value.
  void complete(Prediction& answer, const Pooled& row, double coverage) const override;
  [[nodiscard]] Result columns(const Predictions& all, const PredictOptions& options,
                               const Run& run) const override;
  void save(const store::Writer& model) const override;

 private:
  // ln σ is linear in these: a constant, two of the opinion, and then what the row lacks.
  static constexpr std::size_t own_terms = 3;
  template <class Visit>
  void for_each_term(const Pooled& row, const Visit& visit) const;
  [[nodiscard]] float error_size(const Pooled& row) const;

  double centre_;
  double spread_;
  std::vector<float> coefficients_;
  float opinion_limit_ = 2.5F;  // σ is not extrapolated past it
  float least_whole_share_ = 0;

  // Each sorted: errors over σ in rows like the training rows and in rows that lack more, and the
  // z-scores themselves, for a row with no trusted view.
  std::vector<float> whole_errors_, partial_errors_, truths_;
};

}  // namespace manyview::outcome
