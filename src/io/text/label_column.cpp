#include "io/text/label_column.hpp"

#include <algorithm>
#include <cmath>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "io/text/cells.hpp"

namespace manyview::io {
namespace {

// NumPy writes the class 1 as "1.000000000000000000e+00".
void simplify_whole_floats(Labels& labels, char decimal) {
  const auto is_whole_float = [&](const std::string& label) {
    const double number = parse_number(label, decimal).value_or(0.5);
    return label.empty() || (label.find_first_of(".,eE") != label.npos &&
                             number == std::floor(number) && std::abs(number) < 1e15);
  };
  if (!std::ranges::all_of(labels, is_whole_float)) return;
  for (std::string& label : labels) {
    if (!label.empty()) label = std::to_string(std::llround(*parse_number(label, decimal)));
  }
}

}  // namespace

std::vector<std::size_t> value_columns(const CellGrid& grid) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < grid.cols; ++column) {
    if ((grid.has_ids || grid.transposed) && column == grid.key) continue;
    if (grid.has_ids && grid.name(column).empty() && column == 0) continue;  // row numbers
    if (!grid.unwanted.contains(column)) columns.push_back(column);
  }
  return columns;
}

std::size_t find_label_column(const CellGrid& grid, const std::string& name) {
  const std::vector<std::size_t> columns = value_columns(grid);
  std::vector<std::string> others(columns.size());
  std::ranges::transform(columns, others.begin(), [&](std::size_t j) { return grid.name(j); });
  if (!name.empty()) {
    if (std::ranges::count(others, name) > 1)
      refuse("{} has several columns named {}; rename all but one", grid.file, shown(name));
    if (const auto at = find_name(name, others)) return columns[*at];
    refuse("{} has no column {}; it has {}", grid.file, shown(name), quoted_list(others));
  }
  if (others.size() != 1) {
    throw DataError({.cause = Cause::several_label_columns,
                     .text = fmt::format("{} has {} columns besides any IDs: {}", grid.file,
                                         others.size(), quoted_list(others)),
                     .remedy = fmt::format("choose one as {}:NAME", grid.file),
                     .subject = grid.file,
                     .view = grid.options.view});
  }
  return columns.front();
}

std::vector<std::string> find_label_row(std::span<const Record> comments, const std::string& name,
                                        std::size_t width) {
  std::vector<std::string> row;
  const std::string prefix = name + ":";
  for (const Record& line : comments) {
    if (name.empty() || !line.is_comment() || line.cells.size() != width) continue;
    const bool is_named = row.empty() && (line.cells[0] == name || line.cells[0].substr(1) == name);
    for (std::size_t column = 1; column < width; ++column) {
      std::string_view cell = line.cells[column];
      if (!is_named && !cell.starts_with(prefix)) continue;
      if (!is_named)
        cell.remove_prefix(std::min(cell.find_first_not_of(' ', prefix.size()), cell.size()));
      row.resize(width);
      row[column] = cell;
    }
  }
  if (!row.empty()) row[0] = name;
  return row;
}

Labels column_labels(const CellGrid& grid, std::size_t column, const Run& run) {
  Labels labels(grid.rows());
  for (std::size_t row = 0; column == grid.key && row < grid.rows(); ++row) {
    const std::string_view key = grid.keys[row];
    if (!is_missing(key) || dataset::is_missing_phrase(key)) labels[row] = key;
  }
  for (const CellGrid::Word& word : grid.all_words()) {
    if (word.column == column) labels[word.row] = word.text;
  }
  mark_missing(labels, grid.options, grid.file, run);
  simplify_whole_floats(labels, grid.decimal);
  return labels;
}

}  // namespace manyview::io
