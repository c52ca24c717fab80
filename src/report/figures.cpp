#include "report/figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "charts/axes.hpp"
#include "validation/view_trials.hpp"

namespace manyview::report {

Card noise_figure(const Evaluation& evaluation) {
  Axis sizes{"Noise, in standard deviations", 0, validation::noise_levels.size(), {{0, "0"}}};
  for (double step = 1; const auto& level : validation::noise_levels) {
    sizes.ticks.push_back({step++, fmt::format("{:g}", level.size)});
  }
  const Score& clean = evaluation.overall.scores.front();
  const double unit = clean.is_share ? 100 : 1;
  std::vector<Series> curves;
  for (const Scorecard& view : evaluation.views) {
    Series& curve = curves.emplace_back(Series{view.name});
    if (clean.value) curve.points.push_back({0, unit * *clean.value});
    for (double step = 1; const auto& level : validation::noise_levels) {
      if (const auto value = view[level.score].value) curve.points.push_back({step, unit * *value});
      ++step;
    }
  }
  const Axis heights =
      clean.is_share ? percent_axis(clean.title, curves)
                     : Axis::round(clean.title, std::min(extent(curves, &Point::y).low, 0.9), 1);
  return {"Noise in one view",
          clean.title +
              " from all views as one of them gets noisier. A flat line means that the "
              "others make up for it.",
          Plot{sizes, heights, curves}};
}

Card class_drivers(const Explanation& explanation) {
  constexpr std::size_t markers_for_each_class = 5;
  TextTable table{{"Class", "Columns"}};
  for (const Drivers& drivers : explanation.classes) {
    std::vector<std::string> markers;
    for (const ColumnContribution& own : drivers.columns) {
      if (own.contribution <= 0 || markers.size() == markers_for_each_class) continue;
      const char* arrow = !own.z_score ? "" : *own.z_score > 0 ? "↑\u00a0" : "↓\u00a0";
      markers.push_back(fmt::format("{}{}\u00a0({})", arrow, own.column, own.view));
    }
    table.rows.push_back({{drivers.label}, {fmt::format("{}", fmt::join(markers, ", "))}});
  }
  return {"Top columns of each class",
          "The columns that count most for a class, which lies above (↑) or below (↓) the average "
          "in them.",
          table, Width::full};
}

Card training_figure(std::span<const TrainingCurve> curves) {
  std::vector<Series> lines;
  for (const auto& [name, losses] : curves) {
    Series& line = lines.emplace_back(Series{name, Series::Style::line});
    for (double epoch = 1; const float loss : losses) {
      if (std::isfinite(loss)) line.points.push_back({epoch, loss});
      ++epoch;
    }
  }
  const Axis losses = extent(lines, &Point::y);
  return {"Training",
          "The loss in the first training. One that still falls steeply at the "
          "end may gain from more epochs.",
          Plot{Axis::round("Epoch", 0, extent(lines, &Point::x).high),
               Axis::round("Loss", std::min(0.0, losses.low), losses.high), lines}};
}

Card map_figure(const validation::Map& map, std::string title) {
  std::vector<Series> groups;
  groups.reserve(map.groups.size() + 1);
  for (const std::string& name : map.groups) groups.push_back({name, Series::Style::dots});
  groups.push_back({"Unknown", Series::Style::dots});
  for (const auto& [x, y, group, row] : map.points) {
    (group == dataset::EncodedLabels::none ? groups.back() : groups[group])
        .points.push_back({x, y});
  }
  if (groups.back().points.empty()) groups.pop_back();
  return {std::move(title),
          "Similar samples lie close together (t-SNE, which saw no labels or clusters). "
          "Long distances mean little.",
          Plot{extent(groups, &Point::x), extent(groups, &Point::y), groups}};
}

Card count_figure(std::span<const ClusterCountScore> scores, std::size_t chosen) {
  // On a log scale, since the step from 2 to 3 matters more than that from 50 to 51.
  Axis counts{"Number of clusters", 1, std::log2(std::max<double>(scores.back().clusters, 4))};
  for (const int count : {2, 3, 5, 10, 20, 50, 100}) {
    if (std::log2(count) <= counts.high)
      counts.ticks.push_back({std::log2(count), std::to_string(count)});
  }
  Series curve{"Each number tried"};
  Series used{"The number used", Series::Style::guide};
  for (const auto& [count, score] : scores) {
    if (count > 1) curve.points.push_back({std::log2(count), score});
  }
  const Axis span = extent({curve}, &Point::y);
  // Up to 0.05 at least, so that the ripples of noise do not look like peaks.
  const Axis heights = Axis::round("Score", std::min(0.0, span.low), std::max(span.high, 0.05));
  const double at = std::log2(chosen);
  used.points = {{at, heights.low}, {at, heights.high}};
  std::vector series{curve};
  if (at >= counts.low && at <= counts.high) series.push_back(used);
  return {
      "Number of clusters",
      "The automatic choice is the highest score, unless the samples look like a single cloud. "
      "Several peaks mean groups within groups, and a flat curve that the data do not settle it.",
      Plot{counts, heights, series}};
}

}  // namespace manyview::report
