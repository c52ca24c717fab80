#pragma once

#include <vector>

#include "dataset/checked_table.hpp"

namespace manyview::features {

/// Small sets of `rows` that are far nearer to each other than to any other row, as replicates are.
/// A row may be in several. All of `rows` have the view.
[[nodiscard]] std::vector<Rows> find_near_copies(const Matrix& values, const ViewSchema& schema,
                                                 const Rows& rows);

}  // namespace manyview::features
