#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "manyview/run.hpp"
#include "manyview/view.hpp"

namespace manyview::dataset {

using ColumnNames = std::vector<std::string>;

/// None when the columns have no names.
[[nodiscard]] ColumnNames names_of(std::span<const Column> columns);

/// A column's name, or its number from 1 when it has none.
[[nodiscard]] inline std::string column_name(std::span<const Column> columns, std::size_t at) {
  return columns.empty() || columns[at].name.empty() ? std::to_string(at + 1) : columns[at].name;
}

/// For each of a table's `width` columns, the model's column or null: by name, or by position when
/// either has no names.
[[nodiscard]] std::vector<const Column*> known_columns(const ViewSchema& known,
                                                       const ColumnNames& names, std::size_t width);

/// Gives a name that comes again a suffix: "a", then "a.1" for the mark '.'. Returns the new names.
ColumnNames make_distinct(std::span<std::string> names, char mark);

/// These columns in this order. `no_match` gives an empty one. A sparse matrix stays sparse.
[[nodiscard]] Matrix select_columns(const Matrix& values, const std::vector<std::size_t>& sources);

/// Those of a user's spellings of a missing value that are numbers.
[[nodiscard]] std::vector<float> missing_numbers(const Labels& spellings);
/// Makes the cells that hold such a number missing, but for the codes of levels.
void mark_missing(std::span<float> row, std::span<const float> codes,
                  std::span<const Column> columns);
[[nodiscard]] Matrix with_missing(const Matrix& values, const std::vector<float>& codes);

/// The values of `view` with the columns and categorical levels of `known`, matched by name.
[[nodiscard]] Matrix align_columns(const ViewSchema& known, const View& view, const Run& run);

}  // namespace manyview::dataset
