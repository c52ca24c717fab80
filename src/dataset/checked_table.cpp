#include "dataset/checked_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/messages.hpp"

namespace manyview::dataset {
namespace {

std::string place(const ViewSchema& schema, std::size_t row, std::size_t column) {
  const bool named = column < schema.columns.size() && !schema.columns[column].name.empty();
  return fmt::format("view '{}', row {}, column {}", schema.name, row + 1,
                     named ? "'" + schema.columns[column].name + "'" : std::to_string(column + 1));
}

bool has_categories(const ViewSchema& schema) {
  return std::ranges::any_of(schema.columns, [](const Column& c) { return !c.levels.empty(); });
}

bool any_infinite(std::span<const float> values) {
  int count = 0;  // counted, not searched for, so that the loop vectorises
  for (const float x : values) count += std::abs(x) > std::numeric_limits<float>::max() ? 1 : 0;
  return count > 0;
}

}  // namespace

void check_row(std::span<const float> values, const ViewSchema& schema, std::size_t row) {
  if (any_infinite(values)) {
    const auto bad = std::ranges::find_if(values, [](float x) { return std::isinf(x); });
    refuse("{} is infinite; give a finite number, or NaN for a missing value",
           place(schema, row, bad - values.begin()));
  }
  for (std::size_t column = 0; column < schema.columns.size(); ++column) {
    const auto levels = static_cast<float>(schema.columns[column].levels.size());
    const float x = values[column];
    if (levels > 0 && !std::isnan(x) && (x < 0 || x >= levels || x != std::floor(x))) {
      refuse("{} holds {}, but it is categorical; give a position among its {} levels, from 0",
             place(schema, row, column), x, levels);
    }
  }
}

CheckedTable make_table(Matrix values, const ViewSchema& schema) {
  std::vector<std::uint8_t> present(values.rows());
  std::vector<float> cells(values.cols());
  const bool sparse = values.is_sparse() && !has_categories(schema);
  for (std::size_t row = 0; row < values.rows(); ++row) {
    if (sparse && !any_infinite(values.sparse_row(row).values)) {
      present[row] = values.has_row(row) ? 1 : 0;
      continue;
    }
    values.read_row(row, cells);
    check_row(cells, schema, row);
    present[row] = std::ranges::any_of(cells, [](float x) { return !std::isnan(x); }) ? 1 : 0;
  }
  return {std::move(values), std::move(present)};
}

Rows rows_in_any(const CheckedTables& tables, std::span<const std::size_t> which,
                 std::span<const std::size_t> rows) {
  Rows kept;
  for (const std::size_t row : rows) {
    if (std::ranges::any_of(which, [&](std::size_t t) { return tables[t].has(row); })) {
      kept.push_back(row);
    }
  }
  return kept;
}

bool is_mostly_zeros(const CheckedTable& table, const ViewSchema& schema) {
  constexpr std::size_t least_width = 100;
  constexpr std::size_t rows_looked_at = 500;
  if (schema.width < least_width || has_categories(schema)) return false;
  Rows rows = row_range(0, table.present.size());
  std::erase_if(rows, [&](std::size_t row) { return !table.has(row); });
  std::size_t cells = 0;
  std::size_t zeros = 0;
  std::vector<float> values(schema.width);
  for (const std::size_t row : sample_rows(std::move(rows), rows_looked_at, Random(0))) {
    table.values.read_row(row, values);
    cells += values.size();
    zeros += std::ranges::count(values, 0.0F);
  }
  return 10 * zeros > 9 * cells;
}

CheckedTable compressed(const CheckedTable& table) {
  if (table.values.is_sparse()) return table;
  std::vector<std::size_t> starts = {0};
  std::vector<std::uint32_t> columns;
  std::vector<float> values;
  for (std::size_t row = 0; row < table.values.rows(); ++row) {
    for_each_nonzero(table.values, row, [&](std::uint32_t column, float value) {
      columns.push_back(column);
      values.push_back(value);
    });
    starts.push_back(values.size());
  }
  return {
      Matrix::sparse(table.values.cols(), std::move(starts), std::move(columns), std::move(values)),
      table.present};
}

}  // namespace manyview::dataset
