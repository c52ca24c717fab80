#pragma once

#include <cstdint>
#include <vector>

#include "data/table.hpp"

namespace manyview::data {

/// One numeric input taken from a view: a column, or "is this categorical column at `level`?".
struct Pick {
  static constexpr int numeric = -1;

  std::uint32_t column = 0;
  int level = numeric;

  bool operator==(const Pick&) const = default;
};

using Picks = std::vector<Pick>;

/// Every numeric column, and every level of each categorical one.
[[nodiscard]] Picks all_picks(const ViewSchema& schema);

/// Writes the picked values of a row to `out`; a missing value stays NaN.
void read_picks(const Matrix& values, std::size_t row, const Picks& picks, float* out);

}  // namespace manyview::data
