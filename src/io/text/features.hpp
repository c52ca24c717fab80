#pragma once

#include <span>
#include <string>

#include "io/text/cell_grid.hpp"
#include "manyview/table.hpp"

namespace manyview::io {

/// Moves a grid's values into a table, with its text columns as categories. A `model`, when there
/// is one, says which columns count and which are categorical. `left_out` are not features.
[[nodiscard]] Table to_table(CellGrid& grid, const std::string& name,
                             std::span<const ViewSchema> model, const Names& left_out,
                             const Run& run);

}  // namespace manyview::io
