#pragma once

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "base/limits.hpp"
#include "manyview/matrix.hpp"

namespace manyview::dataset {

/// A sparse matrix of `cols` columns from the entries that `keep(column, value)` accepts, as it
/// changes them. They are counted first, so that the result is never held twice.
[[nodiscard]] Matrix filter_entries(const Matrix& matrix, std::size_t cols, const auto& keep) {
  using Entry = std::pair<std::uint32_t, float>;
  std::vector<Entry> kept;
  const auto filter = [&](std::size_t row) {
    const Matrix::SparseRow stored = matrix.sparse_row(row);
    kept.clear();
    for (std::size_t i = 0; i < stored.values.size(); ++i) {
      Entry entry(stored.columns[i], stored.values[i]);
      if (keep(entry.first, entry.second)) kept.push_back(entry);
    }
    return kept.size();
  };
  std::vector<std::size_t> starts(matrix.rows() + 1);
  for (std::size_t row = 0; row < matrix.rows(); ++row) starts[row + 1] = starts[row] + filter(row);
  require_memory(8.0 * static_cast<double>(starts.back()), "selecting from a sparse matrix");
  std::vector<std::uint32_t> columns(starts.back());
  std::vector<float> values(starts.back());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    filter(row);
    if (!std::ranges::is_sorted(kept, {}, &Entry::first))
      std::ranges::sort(kept, {}, &Entry::first);
    for (std::size_t i = 0; i < kept.size(); ++i) {
      std::tie(columns[starts[row] + i], values[starts[row] + i]) = kept[i];
    }
  }
  return Matrix::sparse(cols, std::move(starts), std::move(columns), std::move(values));
}

}  // namespace manyview::dataset
