#include "charts/axes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace manyview::charts {

Axis Axis::round(std::string title, double low, double high) {
  if (!(low < high)) low = high - 1;
  const double rough = (high - low) / 5;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  constexpr std::array multiples{1, 2, 5, 10};
  const double step = decade * *std::ranges::lower_bound(multiples, rough / decade - 1e-9);
  const long first = std::lround(std::floor(low / step + 1e-9));
  const long last = std::lround(std::ceil(high / step - 1e-9));
  Axis axis{std::move(title), first * step, last * step};
  for (long at = first; at <= last; ++at) {
    axis.ticks.push_back({at * step, fmt::format("{:g}", at * step)});
  }
  return axis;
}

Axis extent(const std::vector<Series>& all, double Point::* along) {
  Axis axis{.low = INFINITY, .high = -INFINITY};
  for (const Series& series : all) {
    for (const Point& point : series.points) {
      axis.low = std::min(axis.low, point.*along);
      axis.high = std::max(axis.high, point.*along);
    }
  }
  if (axis.low > axis.high) return {};
  if (axis.low == axis.high) --axis.low;
  return axis;
}

Axis percent_axis(std::string_view score, const std::vector<Series>& series) {
  return Axis::round(fmt::format("{}, %", score), std::min(extent(series, &Point::y).low, 90.0),
                     100);
}

Plot forest_plot(std::string title, const std::vector<Estimate>& estimates,
                 const std::vector<std::string>& order) {
  Axis names{"", 0.5, static_cast<double>(estimates.size()) + 0.5};
  std::vector<Series> all{{"", Series::Style::guide, {{0, names.low}, {0, names.high}}}};
  for (const std::string& series : order) all.push_back({series, Series::Style::intervals});
  for (const auto& [name, series, value, reach] : estimates) {
    const auto at = static_cast<double>(estimates.size() - names.ticks.size());
    names.ticks.push_back({at, name});
    if (std::ranges::count(all, series, &Series::name) == 0)
      all.push_back({series, Series::Style::intervals});
    for (const double side : {-1, 0, 1})
      std::ranges::find(all, series, &Series::name)->points.push_back({value + side * reach, at});
  }
  for (Series& series : all) series.name = series.points.empty() ? "" : series.name;
  const Axis span = extent(all, &Point::x);
  return {Axis::round(std::move(title), span.low, span.high), names, all};
}

Plot square_plot(std::string x, std::string y, std::vector<Series> series) {
  return {Axis::round(std::move(x), 0, 100), Axis::round(std::move(y), 0, 100), std::move(series)};
}

}  // namespace manyview::charts
