#include "output/result_writer.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "arguments/values.hpp"
#include "io/text/cells.hpp"
#include "output/describe.hpp"

namespace manyview::cli {
namespace {

bool would_run_as_formula(std::string_view text) {
  return text.find_first_of("=+-@\t\r") == 0 &&
         !std::isfinite(io::parse_number(text).value_or(HUGE_VAL));
}

}  // namespace

std::vector<Option> Destination::options(const std::string& help) {
  return {{"-o,--output", "FILE", help + " (default: standard output)", set_text(path)},
          {"--verbatim", "",
           "Write text exactly. Without this, a ' goes before any text that a spreadsheet would "
           "run as a formula",
           set_true(verbatim)}};
}

ResultWriter::ResultWriter(const Destination& destination, bool json)
    : file_(destination.path), json_(json), verbatim_(destination.verbatim) {}

void ResultWriter::start(const std::vector<std::string>& columns) {
  for (const std::string& column : columns) {
    const bool first = prefixes_.empty();
    if (json_) {
      prefixes_.push_back(fmt::format("{}{}: ", first ? "\n{" : ", ", json_string(column)));
    } else {
      prefixes_.emplace_back(first ? "" : ",");
      buffer_ += prefixes_.back() + csv_cell(column);
    }
  }
  buffer_ += json_ ? R"({"rows": [)" : "\n";
}

std::string ResultWriter::csv_cell(std::string_view text) const {
  // Other separators are quoted too, since a spreadsheet may split at them.
  const bool quoted = text.find_first_of(",\";\t\r\n") != text.npos;
  std::string cell = quoted ? "\"" : "";
  if (!verbatim_ && would_run_as_formula(text)) cell += '\'';
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  if (quoted) cell += '"';
  return cell;
}

void ResultWriter::text(std::string_view cell) {
  add(!json_ ? csv_cell(cell) : cell.empty() ? "null" : json_string(cell));
}

void ResultWriter::list(std::span<const std::string_view> items) {
  std::string joined;
  for (const std::string_view item : items) {
    if (!joined.empty()) joined += json_ ? ", " : "|";
    if (json_) {
      joined += json_string(item);
      continue;
    }
    for (const char c : item) {
      if (c == '|' || c == '\\') joined += '\\';
      joined += c;
    }
  }
  add(json_ ? fmt::format("[{}]", joined) : csv_cell(joined));
}

void ResultWriter::number(float cell) {
  std::array<char, 32> digits;
  add({digits.data(), std::to_chars(digits.begin(), digits.end(), cell).ptr});
}

void ResultWriter::precise_number(double cell) {
  std::isnan(cell) ? text("") : add(fmt::format("{:.12g}", cell));
}

void ResultWriter::integer(std::size_t cell) { add(std::to_string(cell)); }

void ResultWriter::add(std::string_view encoded) {
  if (json_ && column_ == 0 && rows_ > 0) buffer_ += ',';
  buffer_.append(prefixes_[column_]).append(encoded);
  if (++column_ < prefixes_.size()) return;
  buffer_ += json_ ? '}' : '\n';
  column_ = 0;
  ++rows_;
  if (buffer_.size() < 1 << 16) return;
  file_.write(buffer_);
  buffer_.clear();
}

void ResultWriter::commit(std::string_view extra) {
  if (json_) buffer_ += fmt::format("\n]{}{}\n", extra == "{}" ? "" : ", ", extra.substr(1));
  file_.write(buffer_);
  file_.commit();
}

}  // namespace manyview::cli
