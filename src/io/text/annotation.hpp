#pragma once

#include "io/text/cell_grid.hpp"

namespace manyview::io {

/// In a table with its samples in columns, marks the columns that describe the features as
/// unwanted: those with a usual name, and those of text among columns of numbers. Warns of others
/// whose names are unlike the IDs beside them.
void leave_out_annotation(CellGrid& grid, const Run& run);

}  // namespace manyview::io
