#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/messages.hpp"
#include "io/cells.hpp"
#include "io/header.hpp"
#include "io/table.hpp"

namespace manyview::io {
namespace {

[[noreturn]] void refuse_encoding(std::string_view place) {
  refuse("{} is not UTF-8 text; save the table as CSV in UTF-8, not UTF-16 or a Windows code page",
         place);
}

class TableReader {
 public:
  TableReader(const std::string& path, const TableOptions& options, const Run& run)
      : file_(path, run), run_(run) {
    table_.file = file_.name();
    table_.options = options;
    job_ = "reading " + file_.name();
  }

  Table read() && {
    if (file_.text().find('\0') != std::string_view::npos) refuse_encoding(file_.name());
    const std::size_t skipped = table_.options.skip_rows.value_or(0);
    skip_lines(skipped);
    const std::string last_skipped(record_.cells.empty() ? "" : record_.cells[0]);
    read_separator();
    read_layout();
    if (skipped > 1 && table_.names.empty()) warn_if_data(last_skipped);
    respell_model_columns();
    choose_key();
    for (std::size_t column = 0; column < table_.cols; ++column) {
      const TableOptions& options = table_.options;
      as_text_.push_back(options.all_text || options.text_columns.contains(table_.name(column)));
    }
    read_rows();
    require_utf8();
    return std::move(table_);
  }

 private:
  void skip_lines(std::size_t count) {
    const std::size_t next_line = record_.next_line + count;
    while (record_.next_line < next_line && read_record(file_, '\n', record_)) {
    }
  }

  void read_separator() {
    const TableOptions& options = table_.options;
    constexpr std::size_t fewest_lines = 8;
    while (!file_.at_end() && split_head(file_, '\n', 1).size() < fewest_lines) file_.read_more();

    const std::string_view text = file_.text();
    const bool announced = text.starts_with("sep=") && text.find_first_of("\r\n") == 5;  // Excel
    separator_ = options.separator ? *options.separator
                 : announced       ? text[4]
                                   : find_separator(file_);
    if (announced) skip_lines(1);
  }

  void read_layout() {
    const TableOptions& options = table_.options;
    const Head head = split_head(file_, separator_, record_.next_line);
    if (head.empty()) refuse("{} is empty; give a table with a row for each sample", file_.name());
    Header header = find_header(head, options, file_.name());
    if (header.width > limits::columns) {
      refuse("{} is past the limit of {} columns; select fewer", file_.name(), limits::columns);
    }
    if (header.title_rows > 0) {
      note(run_, "{}: the table starts at line {}, below {}", file_.name(),
           head[header.title_rows].line, shown(head[0].cells[0]));
    }
    if (header.is_numeric) {
      note(run_, "{}: the numbers on line {} are taken for column names; --header no undoes that",
           file_.name(), head[header.title_rows].line);
    }
    const auto body = std::span(head).subspan(header.title_rows + (header.names.empty() ? 0 : 1));
    if (header.lacks_id_name && !options.separator) refuse_split_decimals(body);
    table_.decimal =
        options.decimal ? *options.decimal : find_decimal(body, separator_, file_.name());
    table_.cols = header.width;
    table_.names = std::move(header.names);
    // Without a header, a first row of empty cells is a sample like any other.
    if (header.title_rows > 0 || !table_.names.empty()) {
      const Record& first = head[header.title_rows];
      const std::size_t data_line = table_.names.empty() ? first.line : first.next_line;
      while (record_.next_line < data_line && read_record(file_, separator_, record_)) {
      }
    }
  }

  // One column of numbers such as 1,5 looks just like R's row names beside one column of counts.
  void refuse_split_decimals(std::span<const Record> body) const {
    const auto is_split = [](const Record& row) {
      return row.cells.size() <= 2 && !is_word(row.cells[0]) &&
             (row.cells.size() == 1 || is_digits(row.cells[1]));
    };
    if (separator_ != ',' || !std::ranges::all_of(body, is_split)) return;
    refuse(
        "{}: the commas may separate two columns or be decimal marks; settle it with "
        "--separator comma, or with --separator semicolon --decimal ,",
        file_.name());
  }

  // A --skip-rows that was meant for one table also cuts into the others.
  void warn_if_data(const std::string& skipped_line) const {
    Record skipped;
    split_record(skipped_line, true, separator_, skipped);
    if (skipped.used() != table_.cols) return;
    warn(run_,
         "{}: --skip-rows passed over {}, which looks like data; to skip in one table only, "
         "pass --skip-rows VIEW=N",
         file_.name(), shown(skipped_line));
  }

  // 'AGE' is the model's 'age', unless letter case tells two columns of either apart.
  void respell_model_columns() {
    const Names& known = table_.options.model_columns;
    if (known.empty()) return;
    struct Spellings {
      std::vector<std::string*> given;
      std::vector<const std::string*> known;
    };
    std::unordered_map<std::string, Spellings> by_letters;
    for (std::string& name : table_.names) by_letters[lower_case(name)].given.push_back(&name);
    for (const std::string& name : known) by_letters[lower_case(name)].known.push_back(&name);
    std::size_t changed = 0;
    for (const auto& [letters, names] : by_letters) {
      if (names.given.size() != 1 || names.known.size() != 1) continue;
      if (std::exchange(*names.given[0], *names.known[0]) != *names.known[0]) ++changed;
    }
    if (changed == 0) return;
    note(run_, "{}: {} of the model's columns are in another letter case", file_.name(), changed);
  }

  void choose_key() {
    const TableOptions& options = table_.options;
    if (table_.cols == 1) table_.options.id_column = "none";
    if (options.id_column && options.id_column != "none") {
      const auto column = table_.find(*options.id_column);
      if (!column) {
        refuse("{} has no column {} for --id-column; name one view's with --id-column VIEW=NAME",
               file_.name(), shown(*options.id_column));
      }
      table_.key = *column;
      return;
    }
    // A model's table had its IDs in a column that the model does not know.
    std::vector<std::size_t> unknown;
    for (std::size_t column = 0; column < table_.names.size(); ++column) {
      if (!options.model_columns.contains(table_.names[column])) unknown.push_back(column);
    }
    if (unknown.empty() || unknown.size() == table_.cols) return;
    const auto usual = std::ranges::find_if(unknown, [&](std::size_t column) {
      return !table_.names[column].empty() && is_id_name(table_.names[column]);
    });
    table_.key = usual != unknown.end() ? *usual : unknown[0];
  }

  void read_rows() {
    std::size_t blank_lines = 0;
    while (read_record(file_, separator_, record_)) {
      if (record_.blank) {
        ++blank_lines;
        continue;
      }
      const bool fits = record_.cells.size() >= table_.cols && record_.used() <= table_.cols;
      if (!fits && (record_.is_comment() || record_.used() == 0)) continue;
      // "#12" may be an ID or a label, and "# 12" is a comment even where it would fit.
      if (record_.cells[0].starts_with("# ") && table_.cols == 1) continue;
      if (record_.broken_quote) {
        refuse("{} line {}: a quote is not closed at the end of its cell; close it or remove it",
               file_.name(), record_.line);
      }
      if (!fits) refuse_width();
      // In a single column, an empty line before the last value is an empty cell.
      for (; blank_lines > 0 && table_.cols == 1; --blank_lines) {
        constexpr std::string_view empty;
        add_row({&empty, 1}, record_.line - blank_lines);
      }
      add_row(record_.cells, record_.line);
    }
    if (table_.rows() == 0) {
      refuse("{} has a header and no rows; if its one line is data, pass --header no",
             file_.name());
    }
  }

  [[noreturn]] void refuse_width() const {
    refuse(
        "{} line {} has {} cells, starting with {}, where the table has {}; mend or delete that "
        "line, or settle the layout with --separator or --skip-rows",
        file_.name(), record_.line, record_.cells.size(), shown(record_.cells[0]), table_.cols);
  }

  void add_row(std::span<const std::string_view> cells, std::size_t line) {
    const std::size_t row = table_.rows();
    if (row == limits::rows) refuse("{} is past the limit of {} rows; split it", file_.name(), row);
    table_.values.reserve((row + 1) * table_.cols, job_);
    table_.lines.push_back(line);
    if (std::ranges::all_of(cells, &std::string_view::empty)) table_.empty_rows.push_back(row);
    table_.keys.push_back(cells[table_.key]);
    for (std::size_t column = 0; column < table_.cols; ++column) {
      table_.store(row, column, column == table_.key ? "" : cells[column], as_text_[column] != 0);
    }
  }

  void require_utf8() const {
    const auto require = [&](std::string_view text, std::size_t row) {
      if (!is_utf8(text))
        refuse_encoding(fmt::format("{} line {}", file_.name(), table_.lines[row]));
    };
    if (!std::ranges::all_of(table_.names, is_utf8)) refuse_encoding(file_.name() + "'s header");
    for (std::size_t row = 0; row < table_.rows(); ++row) require(table_.keys[row], row);
    for (std::size_t word = 0; word < table_.words.size(); ++word) {
      require(table_.words[word], table_.word_cells[word] / table_.cols);
    }
  }

  TextFile file_;
  const Run& run_;
  std::string job_;
  char separator_ = ',';
  Record record_;
  std::vector<char> as_text_;
  Table table_;
};

}  // namespace

Table read_table(const std::string& path, const TableOptions& options, const Run& run) {
  return TableReader(path, options, run).read();
}

}  // namespace manyview::io
