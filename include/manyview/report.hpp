#pragma once

#include <string>
#include <vector>

#include "manyview/chart.hpp"
#include "manyview/result.hpp"

namespace manyview {

/// A question that a reader brings, and its answer in plain words.
struct Finding {
  std::string question{};
  std::string answer{};
};

/// A result for people to read.
struct Report {
  std::string title{};
  std::string protocol{};  ///< The data and the design, in one line.
  std::string settings{};  ///< Which model was judged, in the caller's words.
  std::vector<Finding> findings{};
  std::vector<std::string> warnings{};
  std::vector<Finding> headline{};     ///< The main scores: each one's title, and its value.
  std::vector<charts::Card> tables{};  ///< Those that a terminal shows.
  std::vector<charts::Card> cards{};   ///< The charts and tables of the page.
};

struct Figure {
  std::string name{};  ///< Fit for a file, such as "roc-curves".
  std::string svg{};
  /// A plot's `series`, `x` and `y`, or a heat map's `row`, `column` and `value`.
  Result data{};
};

/// The findings and the `tables`, for a terminal.
[[nodiscard]] std::string to_text(const Report& report);
/// One page that holds no script and loads nothing.
[[nodiscard]] std::string to_html(const Report& report);
/// Each chart of the page, for print.
[[nodiscard]] std::vector<Figure> to_figures(const Report& report);

}  // namespace manyview
