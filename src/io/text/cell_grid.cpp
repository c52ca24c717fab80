#include "io/text/cell_grid.hpp"

#include "base/messages.hpp"
#include "base/names.hpp"
#include "io/text/cells.hpp"

namespace manyview::io {

std::string CellGrid::name(std::size_t column) const {
  return names.empty() ? name_by_position(file_column(column)) : names[column];
}

std::map<std::size_t, std::vector<std::string>> CellGrid::text_columns() const {
  std::vector<std::size_t> counts(cols);
  for (const std::size_t cell : word_cells) ++counts[cell % cols];
  std::map<std::size_t, std::vector<std::string>> columns;
  constexpr std::size_t most_columns = 50;
  for (std::size_t column = 0; column < cols && columns.size() < most_columns; ++column) {
    if (2 * counts[column] > rows()) columns[column].resize(rows());
  }
  for (const auto& [row, column, text] : all_words()) {
    if (columns.contains(column)) columns[column][row] = text;
  }
  return columns;
}

std::optional<std::size_t> CellGrid::find_header(std::string_view wanted) const {
  Labels all(cols);
  for (std::size_t column = 0; column < cols; ++column) all[column] = name(column);
  return find_name(wanted, all);
}

bool CellGrid::reads_as_text(std::string_view name) const {
  return options.all_text || options.text_columns.contains(name) ||
         (options.label && loose_name(name) == loose_name(*options.label));
}

std::optional<std::size_t> CellGrid::find(std::string_view name_or_position) const {
  if (const auto column = find_header(name_or_position)) return column;
  const double position = is_digits(name_or_position) ? *parse_number(name_or_position) : 0;
  if (position < 1 || position > static_cast<double>(cols)) return {};
  return static_cast<std::size_t>(position) - 1;
}

std::string CellGrid::place(std::size_t row, std::size_t column) const {
  if (was_long) {
    return fmt::format("{}, sample {}, feature {}", file, shown(keys[row]), shown(name(column)));
  }
  if (transposed) {
    return fmt::format("{} line {} ({}), sample {}", file, lines[column], shown(name(column)),
                       has_ids ? shown(keys[row]) : std::to_string(row + 1));
  }
  const bool named = !names.empty() && !names[column].empty();
  return fmt::format("{} line {}, column {}", file, lines[row],
                     named ? shown(names[column]) : std::to_string(file_column(column) + 1));
}

std::string CellGrid::position(std::size_t row) const {
  return transposed ? fmt::format("sample {} of the header", row + 1)
                    : fmt::format("line {}", lines[row]);
}

std::vector<std::string> CellGrid::ids() const {
  std::vector<std::string> texts(has_ids ? rows() : 0);
  for (std::size_t row = 0; row < texts.size(); ++row) texts[row] = keys[row];
  return texts;
}

void CellGrid::store(std::size_t row, std::size_t column, std::string_view cell, bool as_text) {
  const std::size_t at = row * cols + column;
  const auto number = as_text ? std::nullopt : parse_number(cell, decimal);
  if (number && !overflows(*number) && !missing.has(static_cast<float>(*number))) {
    values[at] = static_cast<float>(*number);
    return;
  }
  values[at] = missing_value;
  if (cell.empty()) return;
  const bool is_marker = is_missing(cell) && !options.kept_markers.contains(cell);
  if (is_marker && !dataset::is_missing_phrase(cell)) return;
  // Of a table of labels, only one column's missing values are worth a note.
  if (!options.label && (is_marker || missing.has(cell))) return marked.add(cell);
  words.push_back(cell);
  word_cells.push_back(at);
}

void CellGrid::store_keys() {
  const bool as_text = reads_as_text(name(key));
  for (std::size_t row = 0; row < rows(); ++row) store(row, key, keys[row], as_text);
}

CellGrid transpose(CellGrid grid, bool keys_are_names) {
  keys_are_names ? void(grid.unwanted.insert(grid.key)) : grid.store_keys();
  const std::size_t rows = grid.cols - grid.unwanted.size();
  if (rows == 0) refuse("{} has no column of values", grid.file);

  CellGrid turned;
  turned.file = grid.file;
  turned.options = grid.options;
  turned.decimal = grid.decimal;
  turned.matched = grid.matched;
  turned.marked = grid.marked;
  turned.transposed = true;
  turned.has_ids = !grid.names.empty();
  turned.cols = grid.rows() + 1;  // the old header comes first, as the key
  turned.lines = grid.lines;
  turned.lines.insert(turned.lines.begin(), grid.lines[0] - 1);
  turned.values.reserve(rows * turned.cols, "transposing " + grid.file);
  std::vector<std::size_t> row_start(grid.cols);
  for (std::size_t column = 0; column < grid.cols; ++column) {
    if (grid.unwanted.contains(column)) continue;
    const std::size_t start = row_start[column] = turned.rows() * turned.cols;
    turned.keys.push_back(turned.has_ids ? grid.names[column] : "");
    turned.values[start] = missing_value;
    for (std::size_t row = 0; row < grid.rows(); ++row) {
      turned.values[start + row + 1] = grid.value(row, column);
    }
  }
  if (keys_are_names) {
    turned.names.emplace_back();
    for (std::size_t row = 0; row < grid.rows(); ++row) turned.names.emplace_back(grid.keys[row]);
  }
  for (const auto& [row, column, text] : grid.all_words()) {
    if (grid.unwanted.contains(column)) continue;
    turned.words.push_back(text);
    turned.word_cells.push_back(row_start[column] + row + 1);
  }
  return turned;
}

}  // namespace manyview::io
