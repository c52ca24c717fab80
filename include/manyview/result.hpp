#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "manyview/view.hpp"

namespace manyview {

/// A table of named columns, which a front end turns into its own kind of table.
/// A cell that is NaN, negative as an `int`, or an empty text is missing.
struct Result {
  struct Categories {
    Labels levels{};
    std::vector<int> codes{};  ///< Positions in `levels`.
  };
  struct Sets {
    Labels levels{};
    std::vector<std::uint8_t> members{};  ///< Row after row: 1 for each level that is in its set.
  };
  /// Other samples of the cohort, which a front end shows by their IDs.
  struct Samples {
    std::vector<int> rows{};
  };
  using Cells = std::variant<std::vector<float>, std::vector<double>, std::vector<int>,
                             std::vector<bool>, Labels, Categories, Sets, Samples>;
  struct Column {
    std::string name{};
    Cells cells{};
  };

  std::size_t rows = 0;
  std::vector<Column> columns{};

  /// Adds a column whose cells are `cell(row)`.
  template <class Cell>
  void add(std::string name, const Cell& cell) {
    std::vector<decltype(cell(rows))> cells;
    cells.reserve(rows);
    for (std::size_t row = 0; row < rows; ++row) cells.push_back(cell(row));
    columns.push_back({std::move(name), std::move(cells)});
  }
};

/// The columns of a dense matrix, named `prefix` and then 1, 2 and so on.
[[nodiscard]] Result to_result(const Matrix& values, const std::string& prefix);

/// These rows of a view, under its columns' names, with categories as levels.
[[nodiscard]] Result to_result(const View& view, std::size_t first, std::size_t count);

}  // namespace manyview
