#include <algorithm>
#include <set>
#include <utility>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "io/text/body_reader.hpp"
#include "io/text/cell_grid.hpp"
#include "io/text/cells.hpp"
#include "io/text/header.hpp"
#include "io/text/label_column.hpp"
#include "io/text/long_table.hpp"

namespace manyview::io {
namespace {

[[noreturn]] void refuse_encoding(std::string_view place) {
  refuse("{} is not UTF-8 text; save the table as CSV in UTF-8, not UTF-16 or a Windows code page",
         place);
}

// Line breaks in a cell become spaces, so that a message's line is the number of the row.
ByteSource tab_separated(const NextRow& next_row) {
  return [&next_row, cells = std::vector<std::string>(), done = false](std::string& text,
                                                                       std::size_t wanted) mutable {
    const std::size_t start = text.size();
    while (text.size() - start < wanted && !(done = done || !next_row(cells))) {
      for (const std::string& cell : cells) {
        if (&cell != cells.data()) text += '\t';
        const bool quoted = cell.find_first_of("\t\"") != cell.npos;
        text.append(quoted ? 1 : 0, '"');
        for (const char c : cell) text.append(c == '"' ? 2 : 1, c == '\n' || c == '\r' ? ' ' : c);
        text.append(quoted ? 1 : 0, '"');
      }
      text += '\n';
    }
    return false;
  };
}

class GridReader : public GridStream {
 public:
  GridReader(TextFile file, const TableOptions& options, const Run& run)
      : file_(std::move(file)), run_(run), job_("reading " + file_.name()) {
    grid_.file = file_.name();
    grid_.options = options;
    naming_view([&] { read_top(); });
  }

  bool read(std::size_t rows, bool may_pause) override {
    const auto has_enough = [&] {
      return grid_.rows() >= rows || (may_pause && grid_.rows() > 0 && file_.must_wait());
    };
    naming_view([&] { goes_on_ = goes_on_ && body_(has_enough); });
    if (grid_.rows() == 0 && !has_parts_) {
      throw DataError({.cause = Cause::header_without_rows,
                       .text = file_.name() + " has a header and no rows",
                       .remedy = "if its one line is data, say that it has no header",
                       .view = grid_.options.view});
    }
    return goes_on_;
  }

  [[nodiscard]] const CellGrid& grid() const override { return grid_; }

  CellGrid take() override {
    require_utf8();
    has_parts_ = true;
    file_.reset_limit();
    return std::exchange(grid_, {.file = grid_.file,
                                 .options = grid_.options,
                                 .decimal = grid_.decimal,
                                 .cols = grid_.cols,
                                 .names = grid_.names,
                                 .key = grid_.key,
                                 .positions = grid_.positions,
                                 .unwanted = grid_.unwanted,
                                 .matched = grid_.matched,
                                 .missing = grid_.missing});
  }

  CellGrid read_all() {
    read(all_rows, false);
    return take();
  }

 private:
  void naming_view(const std::function<void()>& step) const {
    try {
      step();
    } catch (const DataError& error) {
      Diagnostic diagnostic = error.diagnostic();
      diagnostic.view = grid_.options.view;
      throw DataError(std::move(diagnostic));
    }
  }

  void read_top() {
    if (file_.text().find('\0') != std::string_view::npos) refuse_encoding(file_.name());
    const std::size_t skipped = grid_.options.skip_rows.value_or(0);
    skip_lines(skipped);
    const std::string last_skipped(record_.cells.empty() ? "" : record_.cells[0]);
    read_separator();
    read_layout();
    if (skipped > 1 && grid_.names.empty()) warn_if_data(last_skipped);
    if (auto table = LongTable::for_grid(grid_)) {
      goes_on_ = open_body(file_, record_, layout_, std::bind_front(&LongTable::add, &*table),
                           run_)([] { return false; });
      return table->fill(grid_, run_);
    }
    choose_columns();
    if (!labels_above_.empty()) {
      add_row(std::vector<std::string_view>(labels_above_.begin(), labels_above_.end()), 1);
    }
    body_ = open_body(file_, record_, layout_, std::bind_front(&GridReader::add_row, this), run_);
  }

  void skip_lines(std::size_t count) {
    const std::size_t next_line = record_.next_line + count;
    while (record_.next_line < next_line && read_record(file_, '\n', record_)) {
    }
  }

  void read_separator() {
    const TableOptions& options = grid_.options;
    read_head(file_, options.model_columns);
    const std::string_view text = file_.text();
    const bool announced = text.starts_with("sep=") && text.find_first_of("\r\n") == 5;  // Excel
    layout_.separator = options.separator ? *options.separator
                        : announced       ? text[4]
                                          : find_separator(file_);
    if (announced) skip_lines(1);
  }

  void read_layout() {
    const TableOptions& options = grid_.options;
    const Head head = split_head(file_, layout_.separator, record_.next_line);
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
      tell(run_, Severity::note,
           {.cause = Cause::numeric_header,
            .text = fmt::format("{}: the numbers on line {} are taken for column names",
                                file_.name(), head[header.title_rows].line),
            .view = options.view});
    }
    const auto body = std::span(head).subspan(header.title_rows + (header.names.empty() ? 0 : 1));
    if (header.lacks_id_name && !options.separator) refuse_split_decimals(body);
    grid_.decimal =
        options.decimal ? *options.decimal : find_decimal(body, layout_.separator, file_.name());
    grid_.missing = MissingCodes(options.missing, grid_.decimal);
    grid_.cols = layout_.width = header.width;
    grid_.names = std::move(header.names);
    layout_.has_header = !grid_.names.empty();
    layout_.marks_are_data = std::ranges::count_if(body, [&](const Record& row) {
                               return row.is_comment() && row.cells.size() >= header.width;
                             }) > std::ssize(body) / 2;
    if (options.label && layout_.has_header && !grid_.find(*options.label)) {
      labels_above_ =
          find_label_row(std::span(head).first(header.title_rows), *options.label, grid_.cols);
    }
    respell_columns();
    if (!LongTable::for_grid(grid_)) choose_key(body);
    // Without a header, a first row of empty cells is a sample like any other.
    if (header.title_rows > 0 || !grid_.names.empty()) {
      const Record& first = head[header.title_rows];
      const std::size_t data_line = grid_.names.empty() ? first.line : first.next_line;
      while (record_.next_line < data_line && read_record(file_, layout_.separator, record_)) {
      }
    }
  }

  // One column of numbers such as 1,5 looks just like R's row names beside one column of counts.
  void refuse_split_decimals(std::span<const Record> body) const {
    const auto is_split = [](const Record& row) {
      return row.cells.size() <= 2 && !is_word(row.cells[0]) &&
             (row.cells.size() == 1 || is_digits(row.cells[1]));
    };
    if (layout_.separator != ',' || !std::ranges::all_of(body, is_split)) return;
    throw DataError({Cause::unclear_comma,
                     file_.name() + ": the commas may separate two columns or be decimal marks",
                     "name the separator and the decimal mark"});
  }

  // Skipping lines that was meant for one table also cuts into the others.
  void warn_if_data(const std::string& skipped_line) const {
    Record skipped;
    split_record(skipped_line, true, layout_.separator, skipped);
    if (skipped.used() != grid_.cols) return;
    tell(run_, Severity::warning,
         {Cause::skipped_data,
          fmt::format("{}: skipping lines passed over {}, which looks like data", file_.name(),
                      shown(skipped_line)),
          "skip lines only in the table that needs it"});
  }

  // Finding the IDs depends on which columns are known, so this cannot wait for the model.
  void respell_columns() {
    bool is_told = false;
    Names& categorical = grid_.options.text_columns;
    const Labels known(grid_.options.model_columns.begin(), grid_.options.model_columns.end());
    for (std::size_t i = 0; const std::size_t at : match_names(known, grid_.names)) {
      if (at != no_match && grid_.names[at] != known[i] && !std::exchange(is_told, true))
        note(run_, "{} spells columns another way, such as {} for {}", file_.name(),
             shown(grid_.names[at]), shown(known[i]));
      if (at != no_match) grid_.names[at] = known[i];
      ++i;
    }
    for (const std::size_t at :
         match_names(Labels(categorical.begin(), categorical.end()), grid_.names)) {
      if (at != no_match) categorical.insert(grid_.names[at]);
    }
  }

  // A column that is named for the IDs holds them, unless the first column could as well.
  void choose_named_key(std::span<const Record> body) {
    const auto differs_in_each_row = [&](std::size_t column, bool (*is_id)(std::string_view)) {
      std::set<std::string_view> seen;
      return std::ranges::all_of(body, [&](const Record& row) {
        return column >= row.cells.size() ||
               (is_id(row.cells[column]) && seen.insert(row.cells[column]).second);
      });
    };
    const auto named = std::ranges::find_if(grid_.names, is_usual_id_name);
    if (std::ranges::count_if(grid_.names, is_usual_id_name) != 1 ||
        grid_.options.text_columns.contains(*named) || names_features(grid_.names[0]) ||
        differs_in_each_row(0, is_word))
      return;
    const auto column = static_cast<std::size_t>(named - grid_.names.begin());
    if (differs_in_each_row(column, [](std::string_view) { return true; })) grid_.key = column;
  }

  void choose_key(std::span<const Record> body) {
    const TableOptions& options = grid_.options;
    if (grid_.cols == 1) grid_.options.id_column = "none";
    if (options.id_column && options.id_column != "none") {
      const auto column = grid_.find(*options.id_column);
      if (!column) {
        throw DataError({Cause::unknown_id_column,
                         fmt::format("{} has no column {} to take the IDs from", file_.name(),
                                     shown(*options.id_column)),
                         "name each view's own"});
      }
      grid_.key = *column;
      return;
    }
    if (!options.id_column && !options.transpose) choose_named_key(body);
    // A model's table had its IDs in a column that the model does not know.
    std::vector<std::size_t> unknown;
    for (std::size_t column = 0; column < grid_.names.size(); ++column) {
      if (!options.model_columns.contains(grid_.names[column])) unknown.push_back(column);
    }
    if (unknown.empty() || unknown.size() == grid_.cols) return;
    const auto usual = std::ranges::find_if(
        unknown, [&](std::size_t column) { return is_usual_id_name(grid_.names[column]); });
    grid_.key = usual != unknown.end() ? *usual : unknown[0];
  }

  // Besides those that are wanted, the columns that may turn out to hold the IDs are read.
  void choose_columns() {
    const std::vector<bool> picked =
        pick_columns(grid_.names, grid_.cols, grid_.options, file_.name(), grid_.matched);
    const std::size_t file_key = grid_.key;
    std::vector<std::string> names;
    for (std::size_t column = 0; column < picked.size(); ++column) {
      std::string name = grid_.name(column);
      if (!picked[column] && column != file_key && !is_usual_id_name(name)) continue;
      if (column == file_key) grid_.key = sources_.size();
      if (!picked[column]) grid_.unwanted.insert(sources_.size());
      sources_.push_back(column);
      as_text_.push_back(grid_.reads_as_text(name) ? 1 : 0);
      if (layout_.has_header) names.push_back(std::move(name));
    }
    grid_.names = std::move(names);
    grid_.cols = sources_.size();
    if (grid_.cols < layout_.width) grid_.positions = sources_;
  }

  void add_row(std::span<const std::string_view> cells, std::size_t line) {
    const std::size_t row = grid_.rows();
    if (row == limits::rows) refuse("{} is past the limit of {} rows; split it", file_.name(), row);
    grid_.values.reserve((row + 1) * grid_.cols, job_);
    grid_.lines.push_back(line);
    if (std::ranges::all_of(cells, &std::string_view::empty)) grid_.empty_rows.push_back(row);
    const std::string_view key = cells[sources_[grid_.key]];
    grid_.keys.push_back(key);
    const bool row_as_text =
        !key.empty() && grid_.reads_as_text(key);  // it may yet become a column
    for (std::size_t column = 0; column < grid_.cols; ++column) {
      grid_.store(row, column, column == grid_.key ? "" : cells[sources_[column]],
                  row_as_text || as_text_[column] != 0);
    }
  }

  void require_utf8() const {
    const auto require = [&](std::string_view text, std::size_t row) {
      if (!is_utf8(text))
        refuse_encoding(fmt::format("{} line {}", file_.name(), grid_.lines[row]));
    };
    if (!std::ranges::all_of(grid_.names, is_utf8)) refuse_encoding(file_.name() + "'s header");
    for (std::size_t row = 0; row < grid_.rows(); ++row) require(grid_.keys[row], row);
    for (const CellGrid::Word& word : grid_.all_words()) require(word.text, word.row);
  }

  TextFile file_;
  const Run& run_;
  std::string job_;
  BodyLayout layout_;
  Record record_;
  std::vector<std::size_t> sources_;  // for each column of the grid, that of the file
  std::vector<char> as_text_;
  std::vector<std::string> labels_above_;
  CellGrid grid_;
  ReadBody body_;
  bool goes_on_ = true;
  bool has_parts_ = false;
};

}  // namespace

CellGrid read_grid(const std::string& path, const TableOptions& options, const Run& run) {
  return GridReader(TextFile(path, run), options, run).read_all();
}

std::unique_ptr<GridStream> open_grid(const std::string& path, const TableOptions& options,
                                      const Run& run) {
  return std::make_unique<GridReader>(TextFile(path, run, true), options, run);
}

CellGrid read_grid(const std::string& name, const NextRow& next_row, TableOptions options,
                   const Run& run) {
  options.separator = '\t';
  options.decimal = options.decimal.value_or('.');
  return GridReader(TextFile(name, tab_separated(next_row)), options, run).read_all();
}

}  // namespace manyview::io
