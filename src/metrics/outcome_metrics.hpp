#pragma once

#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "manyview/outcomes.hpp"
#include "metrics/metric.hpp"

// Scores of predicted measurements and survival. They follow scikit-learn and scikit-survival, but
// an event weighs 1 / G(T−), as in Gerds and Schumacher (2006): at a tie it came before the
// censoring.
namespace manyview::metrics {

[[nodiscard]] Metric r_squared(std::span<const double> truths, std::span<const double> predicted);
[[nodiscard]] Metric mean_absolute_error(std::span<const double> truths,
                                         std::span<const double> predicted);

/// A function of time that changes only at `times`, which ascend.
struct Steps {
  double start = 0;
  std::vector<double> times{};
  std::vector<double> values{};  ///< From each of `times` on.

  [[nodiscard]] double at(double time) const;
  /// Just before `time`.
  [[nodiscard]] double before(double time) const { return at(std::nextafter(time, -HUGE_VAL)); }
};

/// Kaplan and Meier's estimate of the chance of no event.
[[nodiscard]] Steps kaplan_meier(std::span<const FollowUp> follow_ups);

/// The same for the chance of not being censored. At a tie the event comes first.
[[nodiscard]] Steps censoring_curve(std::span<const FollowUp> follow_ups);

/// Breslow's estimate of the cumulative hazard at a risk of 0. Without `risks` it is Nelson and
/// Aalen's. `weights` may be empty too.
[[nodiscard]] Steps cumulative_hazard(std::span<const FollowUp> follow_ups,
                                      std::span<const double> risks = {},
                                      std::span<const double> weights = {});

/// Of the pairs whose order of events is known, the share in which the sooner has the higher risk.
[[nodiscard]] Metric harrell_concordance(std::span<const FollowUp> follow_ups,
                                         std::span<const double> risks);

/// The same for a sample in which each row stands for so many.
[[nodiscard]] Metric weighted_concordance(std::span<const FollowUp> follow_ups,
                                          std::span<const double> risks,
                                          std::span<const float> weights);
/// The same for events before `horizon`, weighted so that censoring does not matter.
[[nodiscard]] Metric uno_concordance(std::span<const FollowUp> follow_ups,
                                     std::span<const double> risks, const Steps& censoring,
                                     double horizon);

/// The mean over time of the squared error of `survival(row, time)`, weighted for censoring.
[[nodiscard]] Metric integrated_brier_score(
    std::span<const FollowUp> follow_ups, std::span<const double> times, const Steps& censoring,
    const std::function<double(std::size_t, double)>& survival);

}  // namespace manyview::metrics
