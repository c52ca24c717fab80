#include "report/chart_data.hpp"

#include <algorithm>
#include <cmath>

#include "dataset/labels.hpp"

namespace manyview::report {

Result data_of(const charts::Plot& plot) {
  using Style = charts::Series::Style;
  const bool has_names = plot.y.title.empty() && !plot.y.ticks.empty();
  Labels names, labels;
  std::vector<double> x, y, lower, upper;
  for (const charts::Series& series : plot.series) {
    const std::size_t reach = series.style == Style::intervals ? 1 : 0;
    for (std::size_t i = reach; i < series.points.size() && series.style != Style::guide;
         i += 1 + 2 * reach) {
      const auto along = has_names ? &charts::Point::x : &charts::Point::y;
      names.push_back(series.name);
      x.push_back(series.points[i].x);
      y.push_back(series.points[i].y);
      if (has_names)
        labels.push_back(std::ranges::find(plot.y.ticks, y.back(), &charts::Axis::Tick::at)->label);
      if (reach == 0) continue;
      lower.push_back(series.points[i - 1].*along);
      upper.push_back(series.points[i + 1].*along);
    }
  }
  Result table{x.size(), {{"series", names}, {"x", x}, {"y", y}}};
  if (has_names) table.columns.push_back({"label", labels});
  if (lower != upper)
    table.columns.insert(table.columns.end(), {{"lower", lower}, {"upper", upper}});
  return table;
}

Result data_of(const charts::Grid& grid) {
  const std::size_t width = grid.column_names.size();
  Result table{grid.rows.size() * width};
  table.add("row", [&](std::size_t at) { return grid.row_names[at / width]; });
  table.add("column", [&](std::size_t at) { return grid.column_names[at % width]; });
  table.add("value", [&](std::size_t at) {
    const charts::Grid::Cell& cell = grid.rows[at / width][at % width];
    return cell.value.value_or(dataset::as_number(cell.text).value_or(NAN));
  });
  return table;
}

}  // namespace manyview::report
