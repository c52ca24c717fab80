#include "metrics/outcome_metrics.hpp"

#include <algorithm>
#include <cmath>

#include "base/rows.hpp"

namespace manyview::metrics {
namespace {

// Calls `visit(time, rows)` for the rows of each time, from the last time to the first.
template <class Visit>
void for_times_backwards(std::span<const FollowUp> follow_ups, const Visit& visit) {
  Rows order = row_range(0, follow_ups.size());
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t row) { return follow_ups[row].time; });
  for (auto first = order.begin(); first != order.end();) {
    const double time = follow_ups[*first].time;
    const auto last =
        std::find_if(first, order.end(), [&](auto row) { return follow_ups[row].time != time; });
    visit(time, std::span(first, last));
    first = last;
  }
}

// From the hazard of each time, the last first, to its running sum or its survival.
Steps accumulated(Steps steps, bool as_survival) {
  std::ranges::reverse(steps.times);
  std::ranges::reverse(steps.values);
  double total = steps.start = as_survival ? 1 : 0;
  for (double& value : steps.values)
    value = total = as_survival ? total * (1 - value) : total + value;
  return steps;
}

Steps product_limit(std::span<const FollowUp> follow_ups, bool of_events) {
  Steps hazards;
  double later = 0;
  for_times_backwards(follow_ups, [&](double time, std::span<const std::size_t> rows) {
    const auto count = static_cast<double>(
        std::ranges::count(rows, of_events, [&](auto row) { return follow_ups[row].event; }));
    const auto tied = static_cast<double>(rows.size());
    if (count > 0) {
      hazards.times.push_back(time);
      hazards.values.push_back(count / (later + (of_events ? tied : count)));
    }
    later += tied;
  });
  return accumulated(std::move(hazards), true);
}

// How many of the risks added so far lie below a given one: Fenwick's tree over their ranks.
class RiskCounts {
 public:
  explicit RiskCounts(std::span<const double> risks)
      : sorted_(risks.begin(), risks.end()), counts_(risks.size() + 1) {
    std::ranges::sort(sorted_);
  }

  void add(double risk, double weight) {
    for (std::size_t at = rank_of(risk) + 1; at < counts_.size(); at += at & -at)
      counts_[at] += weight;
  }

  [[nodiscard]] double below(double risk) const {
    double count = 0;
    for (std::size_t at = rank_of(risk); at > 0; at &= at - 1) count += counts_[at];
    return count;
  }

 private:
  [[nodiscard]] std::size_t rank_of(double risk) const {
    return std::ranges::lower_bound(sorted_, risk) - sorted_.begin();
  }

  std::vector<double> sorted_;
  std::vector<double> counts_;
};

// A row censored at an event's time outlived it. Tied risks count half.
template <class Weight>
Metric concordance(std::string_view name, std::span<const FollowUp> follow_ups,
                   std::span<const double> risks, const Weight& weight_at,
                   std::span<const float> weights = {}) {
  const auto weight_of = [&](std::size_t row) { return weights.empty() ? 1 : weights[row]; };
  constexpr double tie = 1e-8;
  RiskCounts later(risks);
  double concordant = 0;
  double pairs = 0;
  for_times_backwards(follow_ups, [&](double time, std::span<const std::size_t> rows) {
    for (const std::size_t row : rows) {
      if (!follow_ups[row].event) later.add(risks[row], weight_of(row));
    }
    for (const std::size_t row : rows) {
      if (!follow_ups[row].event) continue;
      const double weight = weight_at(time) * weight_of(row);
      concordant += weight * (later.below(risks[row] - tie) + later.below(risks[row] + tie)) / 2;
      pairs += weight * later.below(INFINITY);
    }
    for (const std::size_t row : rows) {
      if (follow_ups[row].event) later.add(risks[row], weight_of(row));
    }
  });
  return ratio(name, concordant, pairs, "no sample is known to outlive an event");
}

double inverse_or_zero(double chance) { return chance > 0 ? 1 / chance : 0; }

}  // namespace

Metric r_squared(std::span<const double> truths, std::span<const double> predicted) {
  Mean mean;
  for (const double truth : truths) mean.add(truth);
  double total = 0;
  double left = 0;
  for (std::size_t i = 0; i < truths.size(); ++i) {
    total += std::pow(truths[i] - *mean.value(), 2);
    left += std::pow(truths[i] - predicted[i], 2);
  }
  Metric metric = ratio("r_squared", total - left, total, "the true values are all equal");
  metric.least = -HUGE_VAL;
  metric.most = 1;
  return metric;
}

Metric mean_absolute_error(std::span<const double> truths, std::span<const double> predicted) {
  Mean mean;
  for (std::size_t i = 0; i < truths.size(); ++i) mean.add(std::abs(truths[i] - predicted[i]));
  return mean.as("mean_absolute_error", "there is no sample");
}

double Steps::at(double time) const {
  const auto passed = std::ranges::upper_bound(times, time) - times.begin();
  return passed == 0 ? start : values[passed - 1];
}

Steps kaplan_meier(std::span<const FollowUp> follow_ups) { return product_limit(follow_ups, true); }

Steps censoring_curve(std::span<const FollowUp> follow_ups) {
  return product_limit(follow_ups, false);
}

Steps cumulative_hazard(std::span<const FollowUp> follow_ups, std::span<const double> risks,
                        std::span<const double> weights) {
  Steps hazards;
  double at_risk = 0;
  for_times_backwards(follow_ups, [&](double time, std::span<const std::size_t> rows) {
    double events = 0;
    for (const std::size_t row : rows) {
      const double weight = weights.empty() ? 1 : weights[row];
      at_risk += risks.empty() ? weight : weight * std::exp(risks[row]);
      events += follow_ups[row].event ? weight : 0;
    }
    if (events == 0) return;
    hazards.times.push_back(time);
    hazards.values.push_back(events / at_risk);
  });
  return accumulated(std::move(hazards), false);
}

Metric harrell_concordance(std::span<const FollowUp> follow_ups, std::span<const double> risks) {
  return weighted_concordance(follow_ups, risks, {});
}

Metric weighted_concordance(std::span<const FollowUp> follow_ups, std::span<const double> risks,
                            std::span<const float> weights) {
  return concordance("concordance", follow_ups, risks, [](double) { return 1.0; }, weights);
}

Metric uno_concordance(std::span<const FollowUp> follow_ups, std::span<const double> risks,
                       const Steps& censoring, double horizon) {
  return concordance("uno_concordance", follow_ups, risks, [&](double time) {
    return time < horizon ? std::pow(inverse_or_zero(censoring.before(time)), 2) : 0;
  });
}

Metric integrated_brier_score(std::span<const FollowUp> follow_ups, std::span<const double> times,
                              const Steps& censoring,
                              const std::function<double(std::size_t, double)>& survival) {
  const auto brier_score = [&](double time) {
    double sum = 0;
    for (std::size_t row = 0; const auto& [own_time, event] : follow_ups) {
      const double alive = survival(row++, time);
      if (own_time > time) sum += std::pow(1 - alive, 2) * inverse_or_zero(censoring.at(time));
      if (own_time <= time && event)
        sum += alive * alive * inverse_or_zero(censoring.before(own_time));
    }
    return sum / static_cast<double>(follow_ups.size());
  };
  Mean mean;  // by trapezoids
  for (std::size_t at = 1; at < times.size(); ++at) {
    mean.add((brier_score(times[at - 1]) + brier_score(times[at])) / 2, times[at] - times[at - 1]);
  }
  return mean.as("integrated_brier_score", "the times hardly differ");
}

}  // namespace manyview::metrics
