#include "io/text/header.hpp"

#include <algorithm>
#include <set>

#include "base/messages.hpp"
#include "io/text/cells.hpp"

namespace manyview::io {
namespace {

using Cells = std::span<const std::string_view>;
using Records = std::span<const Record>;

constexpr std::size_t most_title_rows = 50;

std::optional<double> any_number(std::string_view cell) {
  const auto number = parse_number(cell);
  return number ? number : parse_number(cell, ',');
}

bool is_number(std::string_view cell) { return any_number(cell).has_value(); }

bool is_fraction(std::string_view cell) {
  return is_number(cell) && cell.find_first_of(".,") != cell.npos;
}

bool is_monotonic(Cells cells) {
  std::vector<double> numbers;
  for (const std::string_view cell : cells) numbers.push_back(any_number(cell).value_or(0));
  return std::ranges::is_sorted(numbers) || std::ranges::is_sorted(numbers, std::greater());
}

// As pandas names columns that have no names.
bool counts_from_zero(Cells cells) {
  std::size_t next = 0;
  return std::ranges::all_of(cells, [&](auto cell) { return cell == std::to_string(next++); });
}

/// Whether more than half of the values in a column pass `test`.
bool mostly(Records rows, std::size_t column, bool (*test)(std::string_view)) {
  std::ptrdiff_t balance = 0;
  for (const Record& row : rows) {
    if (column >= row.cells.size() || is_missing(row.cells[column])) continue;
    balance += test(row.cells[column]) ? 1 : -1;
  }
  return balance > 0;
}

bool is_usual_corner(std::string_view cell) {
  return !cell.empty() && (is_id_name(cell) || names_features(cell));
}

enum class Verdict { data, header, unclear };

/// A row that may be the header, and the rows below it.
class Candidate {
 public:
  Candidate(Records rows, std::size_t width, const Names& model_columns)
      : cells_(rows[0].cells), below_(rows.subspan(1)), width_(width), known_(model_columns) {}

  [[nodiscard]] Verdict judge() const {
    if (names_the_ids() || names_the_model()) return Verdict::header;
    const auto words = std::ranges::count_if(cells_, is_word);
    const auto numbers = std::ranges::count_if(cells_, is_number);
    const bool is_short = cells_.size() + 1 == width_;  // R leaves out the name of the IDs
    if (!is_short && !has_word_above_numbers()) {
      return numbers == 0 ? judge_words() : judge_numbers(Verdict::data);
    }
    if (words > numbers || (words == numbers && std::ranges::none_of(cells_, is_fraction))) {
      return Verdict::header;
    }
    return is_short ? Verdict::data : judge_numbers(Verdict::unclear);
  }

 private:
  [[nodiscard]] bool names_the_ids() const { return is_usual_corner(cells_[0]) && !comes_again(0); }

  // The model's names in the first column alone are those of a table on its side.
  [[nodiscard]] bool names_the_model() const {
    const auto is_known = [&](std::string_view cell) { return known_.contains(cell); };
    if (std::ranges::none_of(cells_, is_number)) return std::ranges::any_of(cells_, is_known);
    std::set<std::string_view> found;
    std::ranges::copy_if(cells_, std::inserter(found, found.end()), is_known);
    return found.size() > 2 && found.size() == known_.size();
  }

  [[nodiscard]] bool has_word_above_numbers() const {
    for (std::size_t column = 0; column < cells_.size(); ++column) {
      if (is_word(cells_[column]) && mostly(below_, column, is_number)) return true;
    }
    return false;
  }

  [[nodiscard]] bool comes_again(std::size_t column) const {
    return std::ranges::any_of(below_, [&](const Record& row) {
      return column < row.cells.size() && row.cells[column] == cells_[column];
    });
  }

  // Words above words: a name does not come again in its column, nor is it spelled like an ID.
  [[nodiscard]] Verdict judge_words() const {
    for (std::size_t column = 0; column < cells_.size(); ++column) {
      if (is_word(cells_[column]) && comes_again(column)) return Verdict::data;
    }
    if (below_.empty() && std::set(cells_.begin(), cells_.end()).size() < cells_.size()) {
      return Verdict::data;  // one row of labels
    }
    const bool like_an_id = has_digit(cells_[0]) && mostly(below_, 0, has_digit);
    const bool has_names = std::ranges::any_of(cells_.subspan(width_ > 1 ? 1 : 0), is_word);
    return has_names && !(like_an_id && width_ > 1) ? Verdict::header : Verdict::data;
  }

  // Columns may be named by years, wavelengths or the IDs of samples.
  [[nodiscard]] Verdict judge_numbers(Verdict otherwise) const {
    const std::size_t first = is_number(cells_[0]) ? 0 : 1;
    Cells numbers = cells_.subspan(first);
    while (!numbers.empty() && numbers.back().empty()) numbers = numbers.first(numbers.size() - 1);
    if (numbers.empty() || !std::ranges::all_of(numbers, is_number)) return otherwise;

    const bool counts = counts_from_zero(numbers);
    const bool words_below = mostly(below_, 0, is_word);
    if (cells_[0].empty() && (counts ? mostly(below_, 0, has_digit) : words_below)) {
      return Verdict::header;
    }
    if (!stand_out(numbers, first)) return otherwise;
    const bool names_ids = first == 1 && !has_digit(cells_[0]) && mostly(below_, 0, has_digit) &&
                           !mostly(below_, 0, is_fraction);
    return names_ids || (counts && numbers.size() + first > 2) ? Verdict::header : Verdict::unclear;
  }

  [[nodiscard]] bool stand_out(Cells numbers, std::size_t first) const {
    const std::size_t count = numbers.size();
    if (below_.empty() || std::set(numbers.begin(), numbers.end()).size() < count) return false;
    const bool counts = counts_from_zero(numbers);
    if ((count > 2 || counts) && std::ranges::all_of(numbers, is_digits) &&
        mostly(below_, first, is_fraction) && mostly(below_, first + count - 1, is_fraction)) {
      return true;
    }
    // Eight values of data fall in order by chance once in 20,000 rows.
    return count >= (counts ? 5 : 8) && is_monotonic(numbers) &&
           std::ranges::none_of(below_, [&](const Record& row) {
             return is_monotonic(Cells(row.cells).subspan(first));
           });
  }

  Cells cells_;
  Records below_;
  std::size_t width_;
  const Names& known_;
};

std::size_t count_title_rows(Records head, std::size_t width, const Names& model_columns) {
  const auto may_be_title = [&](const Record& row) {
    return row.is_comment() || row.cells.size() < width || row.used() > width ||
           (is_word(row.cells[0]) && 2 * row.used() <= width);
  };
  std::size_t first = 0;
  for (std::size_t others = 0; first + 1 < head.size() && may_be_title(head[first]); ++first) {
    if (!head[first].is_comment() && ++others > most_title_rows) break;
  }
  const Records table = head.subspan(first);
  if (first == 0 || Candidate(table, width, model_columns).judge() != Verdict::data) return first;

  // Among comments, the header may be one too: "#SampleID", and then a line of types.
  for (std::size_t index = first; index > 0 && head[index - 1].is_comment();) {
    --index;
    if (head[index].cells.size() == width && is_usual_corner(head[index].cells[0])) return index;
  }
  // No full header follows, so only what cannot be part of the table is dropped.
  const auto is_remark = [&](std::size_t index) {
    const Record& row = head[index];
    const bool fits = row.cells.size() + 1 >= width && row.used() <= width;
    if (row.is_comment()) return !fits || index + 1 < first;
    const bool like_an_id =
        mostly(table, 0, is_word) && row.cells[0].find(' ') == std::string::npos;
    return row.used() == 1 && is_word(row.cells[0]) && (!fits || (width > 2 && !like_an_id));
  };
  std::size_t remarks = 0;
  while (remarks < first && is_remark(remarks)) ++remarks;
  return remarks;
}

std::size_t widest_use(Records rows, std::size_t width) {
  std::size_t widest = 0;
  for (const Record& row : rows) {
    if (!row.is_comment() || row.cells.size() == width) widest = std::max(widest, row.used());
  }
  return std::min(widest, width);
}

std::vector<std::string> column_names(const Record& row, std::size_t used_below) {
  std::vector<std::string> names(row.cells.begin(), row.cells.end());
  names.resize(std::max(row.used(), std::min(used_below, names.size())));
  // NumPy writes its header as a comment.
  if (names[0] == "#" && names.size() == used_below + 1 && used_below > 0)
    names.erase(names.begin());
  if (names[0].starts_with("# ")) names[0].erase(0, 2);
  if (names.size() + 1 == used_below) names.insert(names.begin(), "");
  return names;
}

}  // namespace

Header find_header(const Head& head, const TableOptions& options, const std::string& file) {
  Header header;
  const std::size_t width = usual_width(head);
  if (!options.skip_rows) header.title_rows = count_title_rows(head, width, options.model_columns);
  Records table = Records(head).subspan(header.title_rows);

  Verdict verdict = options.header.value_or(false) ? Verdict::header : Verdict::data;
  if (!options.header) verdict = Candidate(table, width, options.model_columns).judge();
  if (verdict == Verdict::unclear) {
    const auto word = std::ranges::find_if(table[0].cells, is_word);
    throw DataError(
        {Cause::unclear_header,
         fmt::format(
             "{} line {}, with {}, is unlike the rows below it, and may be column names or data",
             file, table[0].line, shown(word != table[0].cells.end() ? *word : table[0].cells[0])),
         "correct it, or say whether the table has a header"});
  }
  if (!options.header && verdict == Verdict::data && header.title_rows > 0) {
    const Record& above = head[header.title_rows - 1];
    if (above.cells[0] == "#" && above.cells.size() == width + 1) {
      table = Records(head).subspan(--header.title_rows);
      verdict = Verdict::header;
    }
  }
  if (verdict == Verdict::data) {
    header.width = std::max<std::size_t>(widest_use(table, width), 1);
    return header;
  }
  header.names = column_names(table[0], widest_use(table.subspan(1), width));
  header.width = header.names.size();
  header.lacks_id_name = header.width > table[0].cells.size();
  header.is_numeric = !options.header && is_number(table[0].cells[0]);
  return header;
}

}  // namespace manyview::io
