#pragma once

#include <vector>

#include "kernels/block.hpp"

namespace manyview::kernels {

/// Sorts each column upwards, and returns how many of its values are not NaN. Those come first.
[[nodiscard]] std::vector<std::size_t> sort_columns(Block values);

}  // namespace manyview::kernels
