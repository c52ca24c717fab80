#pragma once

#include <string>

#include "manyview/table.hpp"

namespace manyview::dataset {

/// Such as "Total" or "Mean".
[[nodiscard]] bool is_total(std::string_view name);

/// Leaves out the last rows of a table with IDs where they sum up the others: by their name, or in
/// any language by holding the sums or the means of the columns.
void drop_totals(Table& table, const std::string& where, const Run& run);

}  // namespace manyview::dataset
