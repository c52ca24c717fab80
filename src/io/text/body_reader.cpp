#include "io/text/body_reader.hpp"

#include <string>
#include <utility>
#include <vector>

#include "base/messages.hpp"
#include "io/text/cells.hpp"

namespace manyview::io {
namespace {

class BodyReader {
 public:
  BodyReader(TextFile& file, Record& record, const BodyLayout& layout, UseRow use, const Run& run)
      : file_(file), record_(record), layout_(layout), use_(std::move(use)), run_(run) {}

  bool operator()(const std::function<bool()>& has_enough) {
    while (!has_enough() && read_record(file_, layout_.separator, record_)) read_line();
    if (!file_.at_end() || !file_.text().empty()) return true;
    for (const Held& row : held_) pass_over(row.cells[0], row.line);
    if (comments_ > 0) {
      note(run_, "{}: passing over {} as {}", file_.name(), first_comment_,
           comments_ == 1 ? "a comment" : fmt::format("one of {} comments", comments_));
    }
    return false;
  }

 private:
  struct Held {
    std::vector<std::string> cells;
    std::size_t line;
  };

  void read_line() {
    const bool after_gap = std::exchange(after_gap_, record_.used() == 0);
    if (record_.blank) {
      ++blank_lines_;
      return;
    }
    const std::size_t width = layout_.width;
    const bool fits = record_.cells.size() >= width && record_.used() <= width;
    if (record_.used() == 0 && (!fits || !held_.empty())) return;
    const bool marked = record_.is_comment() && (!fits || may_be_comment());
    const bool under_header = layout_.has_header && !has_rows_;
    if (marked && (!fits || under_header || record_.used() == 1)) {
      return pass_over(record_.cells[0], record_.line);
    }
    if (record_.broken_quote) {
      refuse("{} line {}: a quote is not closed at the end of its cell; close it or remove it",
             file_.name(), record_.line);
    }
    // A full row with a mark, or a remark below a gap, is a footer unless more data follow.
    if (marked || (has_rows_ && (after_gap || !held_.empty()) && is_remark())) {
      return held_.push_back({{record_.cells.begin(), record_.cells.end()}, record_.line});
    }
    for (const Held& row : held_) {
      const std::vector<std::string_view> cells(row.cells.begin(), row.cells.end());
      if (cells.size() < width) refuse_width(cells, row.line);
      use_(cells, row.line);
    }
    if (!fits) refuse_width(record_.cells, record_.line);
    held_.clear();
    // In a single column, an empty line before the last value is an empty cell.
    for (; blank_lines_ > 0 && width == 1; --blank_lines_) {
      constexpr std::string_view empty;
      use_({&empty, 1}, record_.line - blank_lines_);
    }
    use_(record_.cells, record_.line);
    has_rows_ = true;
  }

  // "#12" may be an ID, and "#a" in a single column a label.
  [[nodiscard]] bool may_be_comment() const {
    const std::string_view first = record_.cells[0];
    if (layout_.width == 1) return first.starts_with("# ");
    return !layout_.marks_are_data && !is_digits(first.substr(1, 1));
  }

  [[nodiscard]] bool is_remark() const {
    const std::string_view first = record_.cells[0];
    return layout_.width > 1 && record_.used() == 1 && first.find(' ') != first.npos;
  }

  void pass_over(std::string_view start, std::size_t line) {
    if (comments_++ == 0) first_comment_ = fmt::format("line {}, {},", line, shown(start));
  }

  [[noreturn]] void refuse_width(std::span<const std::string_view> cells, std::size_t line) const {
    throw DataError(
        {Cause::wrong_row_width,
         fmt::format("{} line {} has {} cells, starting with {}, where the table has {}",
                     file_.name(), line, cells.size(), shown(cells[0]), layout_.width),
         "correct or delete that line, or start it with # if it is a comment"});
  }

  TextFile& file_;
  Record& record_;
  const BodyLayout& layout_;
  UseRow use_;
  const Run& run_;
  std::vector<Held> held_;
  std::size_t blank_lines_ = 0;
  std::size_t comments_ = 0;
  std::string first_comment_;
  bool after_gap_ = false;
  bool has_rows_ = false;
};

}  // namespace

ReadBody open_body(TextFile& file, Record& record, const BodyLayout& layout, UseRow use,
                   const Run& run) {
  return BodyReader(file, record, layout, std::move(use), run);
}

}  // namespace manyview::io
