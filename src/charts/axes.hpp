#pragma once

#include <string_view>

#include "manyview/chart.hpp"

namespace manyview::charts {

/// The range of one coordinate of the points.
[[nodiscard]] Axis extent(const std::vector<Series>& all, double Point::* along);

/// Up to 100, and ten points at least, so that a trifle does not look like a cliff.
[[nodiscard]] Axis percent_axis(std::string_view score, const std::vector<Series>& series);

/// Both axes from 0 to 100.
[[nodiscard]] Plot square_plot(std::string x, std::string y, std::vector<Series> series);

struct Estimate {
  std::string name, series;
  double value = 0;
  double reach = 0;  ///< Of its interval, each way.
};

/// A line for each, from the top, beside the guide at 0. The series in `order` keep their looks
/// from one plot to the next.
[[nodiscard]] Plot forest_plot(std::string title, const std::vector<Estimate>& estimates,
                               const std::vector<std::string>& order = {});

[[nodiscard]] inline Series diagonal(double low = 0, double high = 100) {
  return {"", Series::Style::guide, {{low, low}, {high, high}}};
}

}  // namespace manyview::charts
