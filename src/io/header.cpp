#include "io/header.hpp"

#include <algorithm>
#include <set>

#include "base/messages.hpp"
#include "io/cells.hpp"

namespace manyview::io {
namespace {

using Cells = std::span<const std::string_view>;
using Rows = std::span<const Record>;

constexpr std::size_t most_title_rows = 50;

std::optional<double> any_number(std::string_view cell) {
  const auto number = parse_number(cell);
  return number ? number : parse_number(cell, ',');
}

bool is_fraction(std::string_view cell) {
  return any_number(cell) && cell.find_first_of(".,") != cell.npos;
}

/// Whether more than half of the values in a column pass `test`.
template <class Test>
bool mostly(Rows rows, std::size_t column, const Test& test) {
  std::ptrdiff_t balance = 0;
  for (const Record& row : rows) {
    if (column >= row.cells.size() || is_missing(row.cells[column])) continue;
    balance += test(row.cells[column]) ? 1 : -1;
  }
  return balance > 0;
}

bool is_remark(const Record& row, std::size_t width) {
  return row.is_comment() || (width > 1 && row.used() == 1 && is_word(row.cells[0]));
}

// R leaves out the name of the first column.
bool fits(const Record& row, std::size_t width) {
  return row.cells.size() + 1 >= width && row.used() <= width;
}

/// A header beyond doubt: it names the IDs or the model's columns, or has words above numbers.
bool is_plain_header(Cells cells, Rows below, std::size_t width, const TableOptions& options) {
  if (cells.size() + 1 == width && std::ranges::all_of(cells, is_word)) return true;
  if (!cells[0].empty() && is_id_name(cells[0]) &&
      (below.empty() || below[0].cells[0] != cells[0])) {
    return true;
  }
  std::size_t words = 0;
  std::size_t fractions = 0;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const std::string_view cell = cells[column];
    fractions += is_fraction(cell) ? 1 : 0;
    if (!is_word(cell)) continue;
    if (options.model_columns.contains(cell) && column > 0) return true;
    words += mostly(below, column, std::not_fn(is_word)) ? 1 : 0;
    // One stray word among numbers is a faulty row of data, unless it heads the first column.
    if (words > fractions) return true;
  }
  return false;
}

std::size_t count_title_rows(const Head& head, std::size_t width, const TableOptions& options) {
  const auto may_be_title = [&](const Record& row) {
    return is_remark(row, width) || !fits(row, width) || row.cells.size() < width ||
           (is_word(row.cells[0]) && 2 * row.used() <= width);
  };
  std::size_t first = 0;
  for (std::size_t others = 0; first + 1 < head.size() && may_be_title(head[first]); ++first) {
    if (!head[first].is_comment() && ++others > most_title_rows) break;
  }
  if (first == 0) return 0;
  if (is_plain_header(head[first].cells, Rows(head).subspan(first + 1), width, options)) {
    return first;
  }
  // The header, if there is one, is short or starts with '#'. Only remarks are dropped unasked.
  std::size_t remarks = 0;
  while (remarks < first && is_remark(head[remarks], width) &&
         (!fits(head[remarks], width) ||
          (remarks + 1 < first && std::ranges::all_of(head[remarks].cells, is_word)))) {
    ++remarks;
  }
  return remarks;
}

bool is_monotonic(Cells cells) {
  std::vector<double> numbers;
  for (const std::string_view cell : cells) numbers.push_back(any_number(cell).value_or(0));
  return std::ranges::is_sorted(numbers) || std::ranges::is_sorted(numbers, std::greater());
}

bool counts_from_zero(Cells cells) {
  std::size_t next = 0;
  return std::ranges::all_of(cells, [&](auto cell) { return cell == std::to_string(next++); });
}

/// Numbers such as years, wavelengths or IDs, which stand out from the rows below them.
bool numbers_stand_out(Cells cells, std::size_t first, Rows below) {
  const Cells numbers = cells.subspan(first);
  if (below.empty() || std::ranges::any_of(numbers, is_missing)) return false;
  if (std::set(numbers.begin(), numbers.end()).size() < numbers.size()) return false;
  const auto fractional = [&](std::size_t column) { return mostly(below, column, is_fraction); };
  if (std::ranges::all_of(numbers, is_digits) && fractional(first) &&
      fractional(cells.size() - 1) && (numbers.size() > 2 || counts_from_zero(numbers))) {
    return true;
  }
  const auto also_monotonic = [&](const Record& row) {
    return is_monotonic(Cells(row.cells).subspan(first));
  };
  return numbers.size() >= (counts_from_zero(numbers) ? 5 : 8) && is_monotonic(numbers) &&
         std::ranges::none_of(below, also_monotonic);
}

bool has_digit(std::string_view cell) { return cell.find_first_of("0123456789") != cell.npos; }

/// Decides on a first row with no word above a number.
bool is_subtle_header(const Record& row, Rows below, const std::string& file) {
  const Cells cells = Cells(row.cells).first(row.used());
  const bool has_numbers = std::ranges::any_of(cells, [](auto c) { return !!any_number(c); });
  if (!has_numbers) {
    // A name does not come again in its own column, and is not spelled like the IDs below it.
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const auto repeats = [&](const Record& other) {
        return column < other.cells.size() && other.cells[column] == cells[column];
      };
      if (!cells[column].empty() && std::ranges::any_of(below, repeats)) return false;
    }
    if (cells.size() < row.cells.size() && cells.size() == 1) return false;
    return std::ranges::any_of(cells, is_word) &&
           !(has_digit(cells[0]) && mostly(below, 0, has_digit));
  }

  const std::size_t first = any_number(cells[0]) ? 0 : 1;
  if (std::ranges::any_of(cells.subspan(first), is_word)) return false;
  const bool counts = counts_from_zero(cells.subspan(first));
  const bool ids_below = first == 1 && !below.empty() && mostly(below, 0, [](auto cell) {
                           return is_word(cell) || is_digits(cell);
                         });
  if (cells[0].empty() && ids_below && (counts || mostly(below, 0, is_word))) return true;
  if (!numbers_stand_out(cells, first, below)) return false;
  if (counts || (ids_below && !has_digit(cells[0]) && mostly(below, 0, has_digit))) return true;
  refuse(
      "{} line {}: the numbers from {} on are unlike the rows below, so they may be column names; "
      "settle it with --header yes or --header no",
      file, row.line, shown(cells[first]));
}

std::size_t widest_use(Rows rows, std::size_t width) {
  std::size_t widest = 0;
  for (const Record& row : rows) {
    if (!row.is_comment() || row.cells.size() == width) widest = std::max(widest, row.used());
  }
  return std::min(widest, width);
}

}  // namespace

Header find_header(const Head& head, const TableOptions& options, const std::string& file) {
  Header header;
  const std::size_t width = usual_width(head);
  if (!options.skip_rows) header.title_rows = count_title_rows(head, width, options);
  const Record& first = head[header.title_rows];
  const Rows below = Rows(head).subspan(header.title_rows + 1);

  const bool is_header = options.header ? *options.header
                                        : is_plain_header(first.cells, below, width, options) ||
                                              is_subtle_header(first, below, file);
  const std::size_t used = widest_use(below, width);
  if (!is_header) {
    header.width = std::max(used, std::min(first.used(), width));
    return header;
  }
  header.names.assign(first.cells.begin(), first.cells.end());
  header.names.resize(std::max(first.used(), std::min(used, first.cells.size())));
  if (header.names[0].starts_with("# ")) header.names[0].erase(0, 2);  // as NumPy writes it
  if (header.names.size() + 1 == used) header.names.insert(header.names.begin(), "");
  header.width = header.names.size();
  header.is_numeric = !options.header && std::ranges::none_of(first.cells, is_word);
  return header;
}

}  // namespace manyview::io
