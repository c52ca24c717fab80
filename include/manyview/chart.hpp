#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

// The charts and tables of a report, as data that any front end can draw.
namespace manyview::charts {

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
  std::vector<Tick> ticks{};  ///< None for an axis that is not drawn.

  /// Covers `low` to `high`, from one round number to another.
  [[nodiscard]] static Axis round(std::string title, double low, double high);
};

struct Series {
  /// Each of `intervals` is three points: one end, the estimate and the other end.
  enum class Style { dots, line, line_and_dots, guide, intervals };

  std::string name{};  ///< Left out of the legend when empty.
  Style style = Style::line_and_dots;
  std::vector<Point> points{};
  std::vector<std::string> under_ticks{};  ///< A row of a table below the chart, if not empty.
};

struct Plot {
  Axis x{};
  Axis y{};
  std::vector<Series> series{};
  std::string table_title{};  ///< Heads the series' `under_ticks`.
  std::string note{};         ///< A line of statistics that belongs in the picture.
};

/// A table of shaded cells.
struct Grid {
  struct Cell {
    std::string text;
    double shade;                   ///< From −1, full orange, through white to 1, full blue.
    std::optional<double> value{};  ///< Where `text` is rounded.
  };

  std::vector<std::string> row_names{};
  std::vector<std::string> column_names{};
  std::vector<std::vector<Cell>> rows{};
};

struct Cell {
  std::string text{};
  std::string spread{};  ///< An interval, or else such as "± 2.1".
  bool is_number = false;
  std::optional<double> share{};  ///< The length of its bar, from 0 to 1.
};

struct TextTable {
  std::vector<std::string> header{};
  std::vector<std::vector<Cell>> rows{};
};

/// Of the page, in sixths.
enum class Width { third = 2, half = 3, full = 6 };

struct Card {
  std::string title{};
  std::string caption{};
  std::variant<TextTable, Plot, Grid> content{};
  Width width = Width::half;
};

}  // namespace manyview::charts
