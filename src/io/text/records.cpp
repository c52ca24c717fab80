#include "io/text/records.hpp"

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "dataset/cells.hpp"

namespace manyview::io {
namespace {

inline std::string_view trimmed(std::string_view cell) {
  constexpr std::string_view no_break_space = "\u00a0";
  while (cell.starts_with(' ') || cell.starts_with(no_break_space)) {
    cell.remove_prefix(cell[0] == ' ' ? 1 : no_break_space.size());
  }
  while (cell.ends_with(' ') || cell.ends_with(no_break_space)) {
    cell.remove_suffix(cell.back() == ' ' ? 1 : no_break_space.size());
  }
  return cell;
}

class Splitter {
 public:
  Splitter(std::string_view text, char separator, Record& record)
      : at_(text.data()), end_(text.data() + text.size()), separator_(separator), record_(record) {
    for (const char c : {'\n', '\r', separator, separator == whitespace ? '\t' : separator}) {
      ends_cell_[static_cast<unsigned char>(c)] = true;
    }
  }

  /// Reads cells up to the end of the line, and returns where that is.
  const char* split() {
    skip_spaces();
    record_.blank = at_line_end();
    while (true) {
      const auto cell = trimmed(at_ != end_ && *at_ == '"' ? quoted_cell() : plain_cell());
      // One cell too many is enough for the row to be refused.
      if (record_.cells.size() <= limits::columns + 1)
        record_.cells.emplace_back(cell.data(), cell.size());
      if (separator_ == whitespace) skip_spaces();
      if (at_line_end()) return at_;
      if (separator_ != whitespace) ++at_;
      skip_spaces();
    }
  }

  std::size_t quoted_lines = 0;

 private:
  [[nodiscard]] bool at_line_end() const { return at_ == end_ || *at_ == '\n' || *at_ == '\r'; }

  void skip_spaces() {
    while (at_ != end_ && (*at_ == ' ' || (*at_ == '\t' && separator_ == whitespace))) ++at_;
  }

  std::string_view plain_cell() {
    const char* begin = at_;
    at_ = std::find_if(at_, end_, [this](unsigned char c) { return ends_cell_[c]; });
    return {begin, at_};
  }

  std::string_view quoted_cell() {
    const char* begin = ++at_;
    bool doubled = false;
    while ((at_ = std::find(at_, end_, '"')) != end_ && at_ + 1 != end_ && at_[1] == '"') {
      doubled = true;
      at_ += 2;
    }
    const std::string_view cell(begin, at_);
    quoted_lines += std::ranges::count(cell, '\n');
    record_.broken_quote |= at_ == end_;
    if (at_ != end_) ++at_;
    record_.broken_quote |= !trimmed(plain_cell()).empty();
    if (!doubled) return cell;

    std::string& plain = record_.unescaped.emplace_front();
    for (std::size_t i = 0; i < cell.size(); i += cell[i] == '"' ? 2 : 1) plain.push_back(cell[i]);
    return plain;
  }

  const char* at_;
  const char* end_;
  char separator_;
  std::array<bool, 256> ends_cell_{};
  Record& record_;
};

}  // namespace

std::size_t Record::used() const {
  std::size_t count = cells.size();
  while (count > 0 && cells[count - 1].empty()) --count;
  return count;
}

bool Record::is_comment() const {
  return (cells[0].starts_with('#') || cells[0].starts_with('!')) && !dataset::is_missing(cells[0]);
}

std::size_t split_record(std::string_view text, bool at_end, char separator, Record& record) {
  if (text.empty()) return 0;
  record.cells.clear();
  record.unescaped.clear();
  record.broken_quote = false;
  // A quote in a comment must not swallow the lines below.
  const bool marked =
      text[0] == '#' || text[0] == '!' || (text[0] == '%' && separator == whitespace);
  Splitter splitter(marked ? text.substr(0, text.find_first_of("\r\n")) : text, separator, record);
  const std::string_view rest(splitter.split(), text.data() + text.size());
  if (!at_end && (rest.empty() || rest == "\r"))
    return 0;  // a carriage return may yet get its line feed

  record.line = record.next_line;
  record.next_line += 1 + splitter.quoted_lines;
  const std::size_t line_end = rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1);
  return text.size() - rest.size() + line_end;
}

bool read_record(TextFile& file, char separator, Record& record) {
  while (true) {
    const std::size_t bytes = split_record(file.text(), file.at_end(), separator, record);
    file.consume(bytes);
    if (bytes > 0 || file.at_end()) return bytes > 0;
    file.read_more();
  }
}

}  // namespace manyview::io
