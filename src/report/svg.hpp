#pragma once

#include "manyview/chart.hpp"
#include "report/markup.hpp"

namespace manyview::report {

/// The inside of an SVG, which needs no stylesheet.
struct Drawing {
  Markup body;
  double width;
  double height;
};

/// Series differ in marker or dashes as well as in colour, so they survive a grey printer.
[[nodiscard]] Drawing draw(const charts::Plot& plot);
[[nodiscard]] Drawing draw(const charts::Grid& grid);

}  // namespace manyview::report
