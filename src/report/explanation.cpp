#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/figures.hpp"
#include "report/markers.hpp"

namespace manyview {
namespace {

using namespace charts;

constexpr std::size_t most_rows = 30, most_columns = 15;

Card contribution_figure(const Explanation& explanation) {
  const auto first = [](const auto& all, std::size_t most) {
    return std::span(all).first(std::min(all.size(), most));
  };
  const std::span classes = first(explanation.classes, most_columns);
  Grid grid;
  double largest = 1e-12;
  for (const Drivers& drivers : classes) {
    grid.column_names.push_back(drivers.label);
    for (const auto& column : drivers.columns)
      largest = std::max(largest, std::abs(column.contribution));
  }
  for (const ColumnContribution& column : first(explanation.overall.columns, most_rows)) {
    grid.row_names.push_back(fmt::format("{} ({})", column.column, column.view));
    std::vector<Grid::Cell>& row = grid.rows.emplace_back();
    for (const Drivers& drivers : classes) {
      const auto own = std::ranges::find_if(drivers.columns, [&](const auto& each) {
        return each.view == column.view && each.column == column.column;
      });
      row.push_back(own == drivers.columns.end()
                        ? Grid::Cell{"", 0}
                        : Grid::Cell{fmt::format("{:.2g}", own->contribution),
                                     own->contribution / largest, own->contribution});
    }
  }
  return {"Contributions",
          "What each top column does for each class. A cell is empty where it is not among "
          "that class's own top columns.",
          grid, Width::full};
}

}  // namespace

Report report_of(const Explanation& explanation) {
  Report report{.title = "What drives this model",
                .protocol = count_of(explanation.overall.rows, "sample")};
  if (explanation.overall.columns.empty()) {
    report.findings = {{"Which columns are markers?", "None was found."}};
    return report;
  }
  report.cards = report::effect_cards(explanation.overall.columns, explanation.effect_name);
  report.cards.insert(report.cards.end(),
                      {contribution_figure(explanation), report::class_drivers(explanation)});
  return report;
}

Result to_result(const Explanation& explanation) {
  std::vector<std::pair<std::string, ColumnContribution>> lines;
  const auto add = [&](const Drivers& drivers) {
    for (const auto& [view, sum] : drivers.views) lines.push_back({drivers.label, {view, "", sum}});
    for (const ColumnContribution& column : drivers.columns)
      lines.emplace_back(drivers.label, column);
  };
  add(explanation.overall);
  std::ranges::for_each(explanation.classes, add);
  const auto cell = [](std::optional<double> x) { return static_cast<float>(x.value_or(NAN)); };
  Result table{lines.size()};
  table.add("class", [&](std::size_t i) { return lines[i].first; });
  table.add("view", [&](std::size_t i) { return lines[i].second.view; });
  table.add("column", [&](std::size_t i) { return lines[i].second.column; });
  table.add("contribution", [&](std::size_t i) { return cell(lines[i].second.contribution); });
  table.add("z_score", [&](std::size_t i) { return cell(lines[i].second.z_score); });
  table.add("n", [&](std::size_t i) {
    return lines[i].second.n > 0 ? static_cast<float>(lines[i].second.n) : NAN;
  });
  table.add("effect", [&](std::size_t i) { return cell(lines[i].second.effect); });
  table.add("q_value",
            [&](std::size_t i) { return std::max(cell(lines[i].second.q_value), 1e-37F); });
  table.add("level", [&](std::size_t i) { return lines[i].second.level; });
  table.add("effect_on", [&](std::size_t i) { return lines[i].second.effect_on; });
  table.add("standard_error", [&](std::size_t i) { return cell(lines[i].second.standard_error); });
  table.add("together_with", [&](std::size_t i) { return lines[i].second.together_with; });
  return table;
}

}  // namespace manyview
