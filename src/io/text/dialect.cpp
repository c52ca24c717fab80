#include "io/text/dialect.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "base/messages.hpp"
#include "io/text/cells.hpp"

namespace manyview::io {
namespace {

constexpr std::size_t head_rows = 2000;
constexpr std::size_t head_cells = 20'000;
constexpr std::size_t fewest_head_rows = 60;
constexpr std::size_t most_comments = 10'000;

std::size_t rows_of_width(const Head& head, std::size_t width) {
  const bool all_comments = std::ranges::all_of(head, &Record::is_comment);
  return std::ranges::count_if(head, [&](const Record& row) {
    return row.cells.size() == width && (all_comments || !row.is_comment());
  });
}

// Spaces may also stand inside the labels of a single column, such as "stage II".
bool spaces_separate(Head head) {
  if (!std::ranges::all_of(head, &Record::is_comment))
    std::erase_if(head, std::mem_fn(&Record::is_comment));
  const std::size_t width = usual_width(head);
  if (width < 2) return false;
  std::set<std::string_view> first_cells;
  for (const Record& row : head) first_cells.insert(row.cells[0]);
  const auto numbers = std::ranges::count_if(head.back().cells, std::not_fn(is_word));
  return numbers >= 2 || 10 * first_cells.size() >= 9 * head.size() ||
         (width > 2 && rows_of_width(head, width) == head.size());
}

// "1,234" and "12.345", but not "0,123" or "1,23".
bool may_group_thousands(std::string_view cell, char mark) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const std::size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell[0] != '0' && cell.size() == at + 4 &&
         is_digits(cell.substr(at + 1));
}

struct MarkUse {
  std::size_t certain = 0;
  std::string_view doubtful;
  std::size_t doubtful_line = 0;
};

MarkUse find_use(std::span<const Record> rows, char mark) {
  MarkUse use;
  for (const Record& row : rows) {
    for (const std::string_view cell : row.cells) {
      if (cell.find(mark) == cell.npos || !parse_number(cell, mark)) continue;
      if (!may_group_thousands(cell, mark)) {
        ++use.certain;
      } else if (use.doubtful.empty()) {
        use.doubtful = cell;
        use.doubtful_line = row.line;
      }
    }
  }
  return use;
}

bool holds_a_row(std::string_view text, const Names& columns) {
  const std::string_view lines = text.substr(0, text.rfind('\n') + 1);
  if (lines.size() < 2) return false;
  const std::string_view above = lines.substr(0, lines.rfind('\n', lines.size() - 2) + 1);
  if (columns.empty()) return lines.find_first_not_of("0123456789.eE+-,; \t\r\n") == lines.npos;
  return std::ranges::any_of(
      columns, [&](const std::string& name) { return above.find(name) != above.npos; });
}

}  // namespace

void read_head(TextFile& file, const Names& columns) {
  constexpr std::ptrdiff_t fewest_lines = 8;
  constexpr std::size_t most_comment_bytes = 64 << 20;
  while (!file.at_end()) {
    const Head lines = split_head(file, '\n', 1);
    const auto comments = file.text().size() < most_comment_bytes
                              ? std::ranges::count_if(lines, &Record::is_comment)
                              : 0;
    if (std::ssize(lines) - comments >= fewest_lines) return;
    if (file.is_paused() && holds_a_row(file.text(), columns)) return;
    file.read_more();
  }
}

Head split_head(const TextFile& file, char separator, std::size_t first_line) {
  Head head;
  std::string_view text = file.text();
  std::size_t cells = 0;
  std::size_t rows = 0;
  while (rows < fewest_head_rows || (rows < head_rows && cells < head_cells)) {
    Record record;
    record.next_line = first_line;
    const std::size_t bytes = split_record(text, file.at_end(), separator, record);
    if (bytes == 0) break;
    text.remove_prefix(bytes);
    first_line = record.next_line;
    if (record.used() == 0) continue;
    // However long a block of comments is, the head reaches the table below it.
    if (!record.is_comment() || head.size() >= most_comments) {
      cells += record.cells.size();
      ++rows;
    }
    head.push_back(std::move(record));
  }
  return head;
}

std::size_t usual_width(const Head& head) {
  const bool all_comments = std::ranges::all_of(head, &Record::is_comment);
  std::map<std::size_t, std::size_t> votes;
  std::size_t width = 0;
  for (const Record& row : head) {
    if (row.is_comment() && !all_comments) continue;
    // On a tie the wider wins, since titles and R's header are narrower than the data.
    const std::size_t size = row.cells.size();
    const std::size_t count = ++votes[size];
    if (std::pair(count, size) > std::pair(votes[width], width)) width = size;
  }
  return width;
}

char find_separator(const TextFile& file) {
  char best = 0;
  std::size_t best_rows = 0;
  // The comma comes late, because on a tie it is a decimal mark.
  for (const char separator : {'\t', ';', ',', '|'}) {
    const Head head = split_head(file, separator, 1);
    const std::size_t width = usual_width(head);
    if (const std::size_t rows = rows_of_width(head, width); width > 1 && rows > best_rows) {
      best = separator;
      best_rows = rows;
    }
  }
  if (best != 0) return best;
  return spaces_separate(split_head(file, whitespace, 1)) ? whitespace : ',';
}

char find_decimal(std::span<const Record> rows, char separator, const std::string& file) {
  const MarkUse point = find_use(rows, '.');
  const MarkUse comma = find_use(rows, ',');
  if (point.certain + comma.certain > 0) return comma.certain > point.certain ? ',' : '.';
  const MarkUse& use = comma.doubtful.empty() && separator == ';' ? point : comma;
  if (!use.doubtful.empty()) {
    throw DataError(
        {.cause = Cause::unclear_decimal_mark,
         .text =
             fmt::format("{} line {}: the mark in {} may be a decimal mark or separate thousands",
                         file, use.doubtful_line, shown(use.doubtful)),
         .remedy = "name the decimal mark, and save numbers without thousands separators",
         .value = &use == &point ? "." : ","});
  }
  return '.';
}

}  // namespace manyview::io
