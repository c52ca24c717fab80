#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/rows.hpp"
#include "manyview/matrix.hpp"

namespace manyview::dataset {

/// Some of the rows that a dense view has, column by column, for the checks of columns.
struct ColumnSample {
  static constexpr std::size_t fewest_rows = 20;

  Rows rows;              ///< Ascending.
  std::size_t width = 0;  ///< 0 when the view is sparse, or has too few rows or too many columns.

  explicit ColumnSample(const Matrix& values);

  [[nodiscard]] std::span<const float> column(std::size_t at) const {
    return std::span(cells_).subspan(at * rows.size(), rows.size());
  }

 private:
  std::vector<float> cells_;
};

}  // namespace manyview::dataset
