#include "charts/survival.hpp"

#include <algorithm>

#include "metrics/outcome_metrics.hpp"

namespace manyview::charts {
namespace {

Series survival_curve(std::string name, std::span<const FollowUp> truths) {
  const metrics::Steps curve = metrics::kaplan_meier(truths);
  Series steps{std::move(name), Series::Style::line, {{0, 100}}};
  for (std::size_t at = 0; at < curve.times.size(); at += 1 + curve.times.size() / 250) {
    steps.points.push_back({curve.times[at], steps.points.back().y});
    steps.points.push_back({curve.times[at], 100 * curve.values[at]});
  }
  const double end = std::ranges::max(truths, {}, &FollowUp::time).time;
  steps.points.insert(steps.points.end(),
                      {{end, steps.points.back().y}, {end, 100 * curve.at(end)}});
  return steps;
}

}  // namespace

Plot survival_curves(const Labels& names, std::span<const std::vector<FollowUp>> groups) {
  double end = 0;
  for (const auto& group : groups) {
    for (const FollowUp one : group) end = std::max(end, one.time);
  }
  Plot plot{Axis::round("Time", 0, end),
            Axis::round("Without an event, %", 0, 100),
            {},
            "Numbers at risk"};
  for (std::size_t g = 0; g < groups.size(); ++g) {
    if (groups[g].empty()) continue;
    Series& curve = plot.series.emplace_back(survival_curve(names[g], groups[g]));
    for (const Axis::Tick& tick : plot.x.ticks) {
      curve.under_ticks.push_back(std::to_string(
          std::ranges::count_if(groups[g], [&](FollowUp one) { return one.time >= tick.at; })));
    }
  }
  return plot;
}

}  // namespace manyview::charts
