#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/messages.hpp"
#include "metrics/outcome_metrics.hpp"
#include "outcome/measurement/intervals.hpp"
#include "outcome/measurement/judge.hpp"

namespace manyview::outcome {
namespace {

constexpr std::size_t stratum_count = 5;
constexpr float huber_knee = 2.5F;  // in standard deviations
constexpr double fence = 20;        // in interdecile ranges, so that a long tail stays inside

// An opinion is a z-score of the measurement. The loss is Huber's.
class Measurements final : public OrderedTarget {
 public:
  // A value that lies far from the rest counts as the nearest of those.
  Measurements(const std::vector<double>& given, const Rows& rows, std::optional<double> shift = {})
      : OrderedTarget(given.size()), given_(given), rows_(rows), scale_{.shift = shift} {
    std::vector<double> values(given.size());
    for (const std::size_t row : rows) values[row] = scale_.z_score(given[row]);
    scale_.may_be_negative =
        std::ranges::any_of(rows, [&](std::size_t row) { return given[row] < 0; });
    std::vector<double> sorted;
    for (const std::size_t row : rows) sorted.push_back(values[row]);
    std::ranges::sort(sorted);
    const double low = sorted[sorted.size() / 10], high = sorted.rbegin()[sorted.size() / 10];
    const double reach = high > low ? fence * (high - low) : INFINITY;
    const double least = *std::ranges::lower_bound(sorted, low - reach);
    const double most = std::ranges::upper_bound(sorted, high + reach)[-1];

    const auto count = static_cast<double>(rows.size());
    double variance = 0;  // over the square of the range, which cannot overflow
    for (const double value : sorted) scale_.centre += std::clamp(value, least, most) / count;
    for (const double value : sorted)
      variance +=
          std::pow((std::clamp(value, least, most) - scale_.centre) / (most - least), 2) / count;
    scale_.spread = std::sqrt(variance) * (most - least);

    for (const std::size_t row : rows) {
      if (values[row] < least || values[row] > most) wild_.push_back(row);
      residuals_[row] = static_cast<float>((std::clamp(values[row], least, most) - scale_.centre) /
                                           scale_.spread);
    }
    add_strata(rows, values, stratum_count);
  }

 private:
  [[nodiscard]] Loss loss(std::size_t row, float opinion) const override {
    const float error = opinion - residuals_[row];
    const float slope = std::clamp(error, -huber_knee, huber_knee);
    return {slope * (error - slope / 2), slope, 1};
  }

  [[nodiscard]] double dispersion(double mean_loss) const override { return 2 * mean_loss + 1e-4; }

  // Only outcomes that logarithms bring nearer to a Gaussian are worth the trial. A zero counts as
  // half of the least values above it.
  [[nodiscard]] std::shared_ptr<const Target> on_other_scale() const override {
    if (scale_.may_be_negative || scale_.shift) return nullptr;
    std::vector<double> positive = items_at<double>(given_, rows_);
    const bool has_zeros = std::erase(positive, 0.0) > 0;
    if (positive.size() < linalg::least_averaged) return nullptr;
    std::ranges::sort(positive);
    const double least =
        std::accumulate(positive.begin(), positive.begin() + linalg::least_averaged, 0.0) /
        linalg::least_averaged;
    // A heap of zeros would make any tiny shift look likely.
    if (10 * positive.size() < 9 * rows_.size()) return nullptr;
    auto logs = std::make_shared<Measurements>(given_, rows_, has_zeros ? least / 2 : 0);
    const Buffer none(rows_.size(), 1);
    return logs->log_likelihood(rows_, none) > log_likelihood(rows_, none) ? logs : nullptr;
  }

  // Box and Cox's: of Gaussian errors on this scale, times its slope. Wild values count as they do
  // in training.
  [[nodiscard]] double log_likelihood(const Rows& rows, ConstBlock opinions) const override {
    double squares = 1e-12, log_slopes = 0;
    for (std::size_t i = 0; const std::size_t row : rows) {
      squares += std::pow(residuals_[row] - opinions[i++][0], 2);
      log_slopes -= std::log(scale_.spread) +
                    (scale_.shift ? scale_.centre + scale_.spread * residuals_[row] : 0);
    }
    return log_slopes - static_cast<double>(rows.size()) / 2 * std::log(squares);
  }

  void report(const Run& run) const override {
    if (scale_.shift)
      note(run, "held-out samples prefer the logarithm of the outcome, so that is learnt");
    if (wild_.empty()) return;
    warn(run,
         "outcomes far from all others, such as {} of sample number {}, count as the nearest "
         "ordinary value: {}; leave them empty if they stand for a missing value, or take "
         "logarithms if they are real",
         given_[wild_.front()], wild_.front() + 1, wild_.size());
  }

  [[nodiscard]] std::string score_name() const override { return "R²"; }

  [[nodiscard]] double score(std::span<const std::size_t> rows, std::span<const float> /*weights*/,
                             ConstBlock pooled) const override {
    std::vector<double> truths, predicted;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      truths.push_back(scale_.value(residuals_[rows[i]]));
      predicted.push_back(scale_.value(pooled[i][0]));
    }
    return metrics::r_squared(truths, predicted).value.value_or(0);
  }

  // Few rows come often, or each set of views would be judged by a chance handful of them.
  [[nodiscard]] std::size_t withheld_copies(std::size_t rows) const override {
    return std::clamp<std::size_t>(8000 / (rows + 1), 2, 8);
  }

  [[nodiscard]] std::shared_ptr<const Calibration> uncalibrated() const override {
    return std::make_shared<Intervals>(scale_);
  }

  [[nodiscard]] std::shared_ptr<const Calibration> calibrate(
      const HeldOutAnswers& held_out) const override {
    auto intervals = std::make_shared<Intervals>(scale_);
    intervals->fit(held_out, residuals_);
    return intervals;
  }

  void to_opinion(const Predictions& predictions, std::size_t i,
                  std::span<float> opinion) const override {
    const double value = predictions[i].value;
    if (!std::isnan(value)) opinion[0] = static_cast<float>(scale_.z_score(value));
  }

  // Errors are in proportion to √(1 − R²).
  [[nodiscard]] std::shared_ptr<const Calibration> recalibrate(
      const Calibration& calibration, double flattered,
      const HeldOutOpinions& nested) const override {
    auto intervals = std::make_shared<Intervals>(dynamic_cast<const Intervals&>(calibration));
    intervals->widen(std::sqrt((1 - *nested.score) / std::max(1 - flattered, 1e-6)));
    return intervals;
  }

  std::vector<double> given_;
  Rows rows_, wild_;
  MeasurementScale scale_;
};

class MeasurementKind final : public Kind {
 public:
  MeasurementKind() : Kind({"regress", "regressor", "r_squared"}) {}

  void check(const SampleInfo& info, const dataset::Place& place, const Run& run) const override {
    const Rows known = dataset::known_rows(info.values, row_range(0, info.values.size()), place);
    dataset::warn_of_codes(items_at<double>(info.values, known), run);
  }

  [[nodiscard]] std::vector<dataset::Aspect> aspects(const SampleInfo& info) const override {
    return {{"the outcome", info.values, false, 0.15}};
  }

  [[nodiscard]] std::vector<metrics::Response> responses(const SampleInfo& info) const override {
    return {{.values = info.values}};
  }

  [[nodiscard]] std::shared_ptr<const Target> target(const SampleInfo& info, const Rows& usable,
                                                     const TrainOptions& /*options*/,
                                                     const Run& /*run*/) const override {
    return std::make_shared<Measurements>(info.values, dataset::known_rows(info.values, usable));
  }

  [[nodiscard]] std::unique_ptr<Judge> judge(const SampleInfo& info, const Rows& usable,
                                             const Calibration* /*saved*/) const override {
    return judge_measurements(target(info, usable, {}, {}), info.values);
  }

  [[nodiscard]] std::shared_ptr<const Calibration> load(
      const store::Reader& in, const TrainOptions& /*options*/) const override {
    return std::make_shared<Intervals>(in.in("outcome"), in.count("view"));
  }
};

}  // namespace

const Kind& measurement_kind() {
  static const MeasurementKind kind;
  return kind;
}

}  // namespace manyview::outcome
