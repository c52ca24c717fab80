#pragma once

#include <cstddef>
#include <string>

#include "io/text/cell_grid.hpp"
#include "io/text/records.hpp"
#include "manyview/view.hpp"

namespace manyview::io {

/// The column that `name` picks, or the only one besides the IDs.
[[nodiscard]] std::size_t find_label_column(const CellGrid& grid, const std::string& name);

/// A row of `width` cells, `name` first, from the comments above a table with its samples in
/// columns. `name` starts one of the lines, or their cells, as in "name: value". Empty if there is
/// none.
[[nodiscard]] std::vector<std::string> find_label_row(std::span<const Record> comments,
                                                      const std::string& name, std::size_t width);

/// A column of a table that was read as text. Missing cells are empty.
[[nodiscard]] Labels column_labels(const CellGrid& grid, std::size_t column, const Run& run);

/// Those that are not the IDs, and that no option leaves out.
[[nodiscard]] std::vector<std::size_t> value_columns(const CellGrid& grid);

}  // namespace manyview::io
