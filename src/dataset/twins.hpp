#pragma once

#include <span>
#include <vector>

#include "dataset/checked_table.hpp"

namespace manyview::dataset {

/// The sets of `rows` that are identical in all of `tables`, each in ascending order.
///
/// Rows that may well be equal by chance, such as those of a few flags, are left out: new rows will
/// repeat them too. The bar is higher when the tables are only a part of each row.
[[nodiscard]] std::vector<Rows> find_twins(std::span<const CheckedTable> tables, const Rows& rows,
                                           bool is_whole_row);

}  // namespace manyview::dataset
