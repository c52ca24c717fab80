#pragma once

#include <string>
#include <vector>

#include "report/markup.hpp"

namespace manyview::report {

struct Point {
  double x = 0;
  double y = 0;
};

struct Axis {
  struct Tick {
    double at;
    std::string label;
  };

  std::string title{};
  double low = 0;
  double high = 1;
  std::vector<Tick> ticks{};

  /// Covers `low` to `high`, from one round number to another.
  [[nodiscard]] static Axis round(std::string title, double low, double high);
};

/// Series differ in marker or dashes as well as in colour, so they survive a grey printer.
struct Series {
  enum class Style { dots, line, line_and_dots, guide };

  std::string name{};  ///< Left out of the legend when empty.
  Style style = Style::line_and_dots;
  std::vector<Point> points{};
};

/// An SVG chart and its legend. `description` is what a screen reader says.
[[nodiscard]] Markup plot(std::string_view description, const Axis& x, const Axis& y,
                          const std::vector<Series>& series);

}  // namespace manyview::report
