#include "io/table.hpp"

#include <algorithm>

#include "base/messages.hpp"
#include "io/cells.hpp"

namespace manyview::io {

std::string Table::name(std::size_t column) const {
  return names.empty() ? fmt::format("column{}", column + 1) : names[column];
}

std::optional<std::size_t> Table::find(std::string_view name_or_position) const {
  for (std::size_t column = 0; column < cols; ++column) {
    if (name(column) == name_or_position) return column;
  }
  const double position = is_digits(name_or_position) ? *parse_number(name_or_position) : 0;
  if (position < 1 || position > static_cast<double>(cols)) return {};
  return static_cast<std::size_t>(position) - 1;
}

std::string Table::place(std::size_t row, std::size_t column) const {
  if (transposed) {
    return fmt::format("{} line {} ({}), sample {}", file, lines[column], shown(name(column)),
                       has_ids ? shown(keys[row]) : std::to_string(row + 1));
  }
  const bool named = !names.empty() && !names[column].empty();
  return fmt::format("{} line {}, column {}", file, lines[row],
                     named ? shown(names[column]) : std::to_string(column + 1));
}

void Table::store(std::size_t row, std::size_t column, std::string_view cell, bool as_text) {
  const std::size_t at = row * cols + column;
  const auto number = as_text ? std::nullopt : parse_number(cell, decimal);
  if (number && !overflows(*number)) {
    values[at] = static_cast<float>(*number);
    return;
  }
  values[at] = missing_value;
  if (is_missing(cell)) return;
  words.push_back(cell);
  word_cells.push_back(at);
}

void Table::store_keys() {
  const bool as_text = options.all_text || options.text_columns.contains(name(key));
  for (std::size_t row = 0; row < rows(); ++row) store(row, key, keys[row], as_text);
}

Table transpose(Table table, bool keys_are_names) {
  if (!keys_are_names) table.store_keys();
  const std::size_t dropped = keys_are_names ? 1 : 0;
  const std::size_t rows = table.cols - dropped;
  const std::size_t cols = table.rows() + 1;  // the old header comes first, as the key
  const auto moved = [&](std::size_t cell) {
    const std::size_t column = cell % table.cols;
    return (column - (column > table.key ? dropped : 0)) * cols + cell / table.cols + 1;
  };

  Table turned;
  turned.file = table.file;
  turned.options = table.options;
  turned.decimal = table.decimal;
  turned.transposed = true;
  turned.has_ids = !table.names.empty();
  turned.cols = cols;
  turned.lines = table.lines;
  turned.lines.insert(turned.lines.begin(), table.lines[0] - 1);
  turned.values.reserve(rows * cols, "transposing " + table.file);
  for (std::size_t column = 0; column < table.cols; ++column) {
    if (keys_are_names && column == table.key) continue;
    turned.values[turned.rows() * cols] = missing_value;
    turned.keys.push_back(turned.has_ids ? table.names[column] : "");
    for (std::size_t cell = column; cell < table.rows() * table.cols; cell += table.cols) {
      turned.values[moved(cell)] = table.values[cell];
    }
  }
  if (keys_are_names) {
    turned.names.emplace_back();
    for (std::size_t row = 0; row < table.rows(); ++row) turned.names.emplace_back(table.keys[row]);
  }
  turned.words = std::move(table.words);
  turned.word_cells = std::move(table.word_cells);
  std::ranges::transform(turned.word_cells, turned.word_cells.begin(), moved);
  return turned;
}

}  // namespace manyview::io
