#include "report/markers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "charts/axes.hpp"

namespace manyview::report {
namespace {

using namespace charts;
using attribution::Marker;

Rows shown_markers(const std::vector<ColumnContribution>& columns) {
  constexpr std::size_t most = 12;
  std::map<std::string, std::size_t> earlier;
  Rows turns, shown = row_range(0, columns.size());
  for (const ColumnContribution& column : columns) turns.push_back(earlier[column.view]++);
  std::erase_if(shown, [&](std::size_t i) { return !columns[i].standard_error; });
  std::ranges::stable_sort(shown, {}, [&](std::size_t i) { return turns[i]; });
  shown.resize(std::min(shown.size(), most));
  std::ranges::sort(shown);
  return shown;
}

std::string with_level(const ColumnContribution& column) {
  return column.level.empty() ? column.column : column.column + ": " + column.level;
}

std::string with_view(const std::string& column, const std::string& view) {
  return fmt::format("{} ({})", column, view);
}

Grid::Cell shaded(double value, int digits, double full) {
  if (!std::isfinite(value)) return {"n/a", 0};
  const double unit = std::pow(10, digits);
  return {fmt::format("{:.{}f}", std::round(unit * value) / unit + 0.0, digits), -value / full,
          value};
}

attribution::MarkerLevels levels_of(const Marker& marker, std::span<const Rows> groups) {
  metrics::Mean mean, squares;
  std::vector<metrics::Mean> means(groups.size());
  for (std::size_t g = 0; g < groups.size(); ++g) {
    for (const double value : items_at<double>(marker.values, groups[g])) {
      if (!std::isnan(value)) means[g].add(value);
    }
  }
  for (const double value : marker.values) {
    if (!std::isnan(value)) mean.add(value);
  }
  for (const double value : marker.values) {
    if (!std::isnan(value)) squares.add(std::pow(value - *mean.value(), 2));
  }
  attribution::MarkerLevels levels{marker.column.view, with_level(marker.column)};
  for (const metrics::Mean& own : means)
    levels.z_scores.push_back((own.value().value_or(NAN) - *mean.value()) /
                              std::sqrt(*squares.value()));
  return levels;
}

Card correlation_figure(std::vector<Marker> markers) {
  std::ranges::stable_sort(markers, {}, [](const Marker& marker) { return marker.column.view; });
  Grid grid;
  for (const Marker& one : markers) {
    grid.row_names.push_back(with_view(with_level(one.column), one.column.view));
    grid.column_names.push_back(with_level(one.column));
    std::vector<Grid::Cell>& row = grid.rows.emplace_back();
    for (const Marker& other : markers)
      row.push_back(&one == &other
                        ? Grid::Cell{"", 0}
                        : shaded(metrics::rank_correlation(one.values, other.values), 1, 1));
  }
  return {"Markers across views",
          "Spearman's correlation, over the samples that have both. Markers that correlate tell "
          "much the same, and all markers of one outcome do so a little.",
          grid};
}

}  // namespace

Card heat_map(std::span<const attribution::MarkerLevels> markers, Labels groups,
              std::string caption, Width width) {
  Grid grid{.column_names = std::move(groups)};
  for (const auto& [view, column, z_scores] : markers) {
    grid.row_names.push_back(with_view(column, view));
    std::vector<Grid::Cell>& row = grid.rows.emplace_back();
    for (const double z : z_scores) row.push_back(shaded(z, 1, 2));
  }
  return {"Markers", std::move(caption), grid, width};
}

std::vector<Card> effect_cards(const std::vector<ColumnContribution>& columns,
                               const std::string& effect_name) {
  const auto shown = items_at<ColumnContribution>(columns, shown_markers(columns));
  if (shown.empty()) return {};
  const std::string& first_class = shown.front().effect_on;
  const bool has_one_class =
      std::ranges::count(shown, first_class, &ColumnContribution::effect_on) == std::ssize(shown);
  std::vector<Estimate> estimates;
  TextTable table{{"Column", "View", "Samples", effect_name, "q-value"}};
  for (const ColumnContribution& column : shown) {
    const double reach = 1.96 * *column.standard_error;
    const std::string name =
        with_level(column) + (has_one_class ? "" : ", for " + column.effect_on);
    estimates.push_back({name, column.view, *column.effect, reach});
    Cell effect = number(fmt::format("{:.3g}", *column.effect));
    effect.spread =
        fmt::format("({:.3g} to {:.3g})", *column.effect - reach, *column.effect + reach);
    table.rows.push_back(
        {{name +
          (column.together_with.empty() ? "" : ", only together with " + column.together_with)},
         {column.view},
         number(std::to_string(column.n)),
         effect,
         number(fmt::format("{:.1g}", std::max(*column.q_value, 1e-37)))});
  }
  return {
      {"Effects of the markers",
       fmt::format(
           "Each column by itself{}: the effect of one standard deviation, or of a level against "
           "the "
           "others, with its 95% interval.",
           has_one_class && !first_class.empty() ? ", on the odds of '" + first_class + "'" : ""),
       forest_plot(effect_name, estimates)},
      {"Tests of the markers",
       "The q-value is the false discovery rate at which a column is listed. The clearest of "
       "many columns owe some of their effect to luck.",
       table}};
}

std::vector<Card> marker_cards(const validation::TestedMarkers& tested,
                               const outcome::MarkerGroups& groups) {
  std::vector<ColumnContribution> columns(tested.markers.size());
  std::ranges::transform(tested.markers, columns.begin(), &Marker::column);
  std::vector<Card> cards = effect_cards(columns, tested.effect_name);
  if (cards.empty()) return cards;
  const auto shown = items_at<Marker>(tested.markers, shown_markers(columns));
  std::vector<attribution::MarkerLevels> levels(shown.size());
  std::ranges::transform(shown, levels.begin(),
                         [&](const Marker& marker) { return levels_of(marker, groups.rows); });
  cards.push_back(heat_map(
      levels, groups.names,
      fmt::format("Their mean in {}, in standard deviations from the average sample. A level "
                  "counts as 1, and the others as 0.",
                  groups.phrase),
      Width::half));
  if (std::ranges::any_of(
          shown, [&](const Marker& one) { return one.column.view != shown.front().column.view; }))
    cards.push_back(correlation_figure(shown));
  return cards;
}

Finding on_markers(const validation::TestedMarkers& tested) {
  const std::string adjusted =
      tested.covariates.empty()
          ? ""
          : fmt::format(", adjusted for {}", fmt::join(tested.covariates, ", "));
  const std::string passing = tested.passing == 0 ? "No column passes"
                              : tested.passing == 1
                                  ? "One column passes"
                                  : fmt::format("{} columns pass", tested.passing);
  std::string answer = fmt::format("{} a false discovery rate of {:g}%{}.", passing,
                                   100 * ExplainOptions().fdr, adjusted);
  if (!tested.markers.empty()) {
    const ColumnContribution& best = tested.markers.front().column;
    answer += fmt::format(" The clearest is '{}' in '{}'.", best.column, best.view);
  }
  return {"Which columns are markers?", answer};
}

}  // namespace manyview::report
