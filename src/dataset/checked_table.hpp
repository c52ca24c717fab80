#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/rows.hpp"
#include "kernels/elementwise.hpp"
#include "manyview/view.hpp"
#include "platform/per_thread.hpp"
#include "platform/processor.hpp"

namespace manyview::dataset {

/// A checked view, with its columns as the model knows them.
struct CheckedTable {
  Matrix values;
  std::vector<std::uint8_t> present;  ///< For each row.

  [[nodiscard]] bool has(std::size_t row) const { return present[row] != 0; }

  /// Starts to fetch a row that comes soon after `rows[at]`. Shuffled rows are rarely in a cache.
  void read_ahead(std::span<const std::size_t> rows, std::size_t at) const {
    constexpr std::size_t ahead = 16;
    if (at + ahead >= rows.size()) return;
    platform::prefetch(&present[rows[at + ahead]]);
    values.prefetch(rows[at + ahead]);
  }
};

/// One for each of the model's views, in its order, all with the same rows.
using CheckedTables = std::vector<CheckedTable>;

/// Finds the missing rows. Refuses infinite values, and codes that are no level of their column.
[[nodiscard]] CheckedTable make_table(Matrix values, const ViewSchema& schema);
void check_row(std::span<const float> values, const ViewSchema& schema, std::size_t row);

/// The rows, among `rows`, that at least one of the tables at `which` has.
[[nodiscard]] Rows rows_in_any(const CheckedTables& tables, std::span<const std::size_t> which,
                               std::span<const std::size_t> rows);

/// True for a wide table without categories that is at least 90% zeros, such as word counts.
[[nodiscard]] bool is_mostly_zeros(const CheckedTable& table, const ViewSchema& schema);

/// The same values, stored sparsely.
[[nodiscard]] CheckedTable compressed(const CheckedTable& table);

/// Calls `visit(column, value)` for each value of a row that is neither zero nor missing.
template <class Visit>
void for_each_nonzero(const Matrix& matrix, std::size_t row, const Visit& visit) {
  if (matrix.is_sparse()) {
    const auto [columns, values] = matrix.sparse_row(row);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] < 0 || values[i] > 0) visit(columns[i], values[i]);
    }
    return;
  }
  thread_local auto& values = platform::per_thread<std::vector<float>>();
  thread_local auto& columns = platform::per_thread<std::vector<std::uint32_t>>();
  values.resize(matrix.cols());
  columns.resize(matrix.cols());
  matrix.read_row(row, values);
  const std::size_t count = kernels::find_nonzeros(values, columns.data());
  for (std::size_t i = 0; i < count; ++i) visit(columns[i], values[columns[i]]);
}

}  // namespace manyview::dataset
