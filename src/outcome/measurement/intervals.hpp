#pragma once

#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "linalg/microaggregation.hpp"
#include "outcome/ordered.hpp"

namespace manyview::outcome {

/// An opinion is a z-score of the measurement, or of ln(measurement + shift).
struct MeasurementScale {
  double centre = 0;
  double spread = 1;
  std::optional<double> shift{};  ///< Set for logarithms.
  bool may_be_negative = true;

  [[nodiscard]] double z_score(double value) const {
    return ((shift ? std::log(std::max(value + *shift, 1e-300)) : value) - centre) / spread;
  }

  [[nodiscard]] double value(double z_score) const {
    const double own = centre + spread * z_score;
    return shift ? std::exp(std::min(own, 700.0)) - *shift : own;
  }
};

/// Turns a pooled opinion into a measurement and its interval.
///
/// The size σ of an error is predicted from the opinion and from which views count. The interval
/// then takes its quantiles from the held-out errors over σ, as in normalised conformal prediction.
class Intervals final : public OrderedCalibration {
 public:
  /// Until it is fitted it gives no interval, and its values are just the opinions on this scale.
  explicit Intervals(const MeasurementScale& scale) : scale_(scale) {}
  Intervals(const store::Reader& in, std::size_t views);

  /// `z_scores` has each row's true one.
  void fit(const HeldOutAnswers& held_out, std::span<const float> z_scores);
  /// Makes every interval this many times as wide, if that is wider.
  void widen(double factor);

  /// Under logarithms, that of an average sample.
  [[nodiscard]] double unit() const override {
    return scale_.spread * (scale_.shift ? std::exp(scale_.centre) : 1);
  }
  /// The value of a sample of which nothing is known.
  [[nodiscard]] double average() const { return scale_.value(smearing_); }

  /// The interval always holds the value. It has no ends when the rows were too few for its level.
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

  [[nodiscard]] bool can_cover(double coverage) const;

  MeasurementScale scale_;
  bool always_answers_ = false;  // in formats 1 to 4
  float smearing_ = 0;           // under logarithms, takes the opinion from the median to the mean
  std::vector<float> coefficients_;
  // What each view adds to the variance by its absence, over that of a whole row. Views that add up
  // give errors that do, and a term for each would multiply them. Empty in formats 1 to 4.
  std::vector<float> lost_variances_;
  float opinion_limit_ = 2.5F;  // σ is not extrapolated past it
  float least_whole_share_ = 0;

  // Errors over σ in rows like the training rows and in rows that lack more, and the
  // z-scores themselves, for a row with no trusted view.
  linalg::Quantiles whole_errors_, partial_errors_, truths_;
};

}  // namespace manyview::outcome
