#pragma once

#include <cstdint>
#include <vector>

#include "dataset/checked_table.hpp"

namespace manyview::features {

/// One numeric input taken from a view: a column, or "is this categorical column at `level`?".
struct EncodedColumn {
  static constexpr int numeric = -1;

  std::uint32_t column = 0;
  int level = numeric;

  bool operator==(const EncodedColumn&) const = default;
};

using ColumnEncoding = std::vector<EncodedColumn>;

/// Every numeric column, and every level that has a name. Any other level is thus 0 in all of its
/// column's inputs. A column with no such level gives one input that is always 0.
[[nodiscard]] ColumnEncoding encode_columns(const ViewSchema& schema);

/// Writes the encoded values of a row to `out`; a missing value stays NaN.
void read_encoded(const Matrix& values, std::size_t row, const ColumnEncoding& encoding,
                  float* out);

}  // namespace manyview::features
