#include <fmt/format.h>

#include <cmath>

#include "io/text/cells.hpp"
#include "manyview/write.hpp"
#include "report/json.hpp"

namespace manyview::io {
namespace {

// Spells the cells of one row.
struct CellSpeller {
  bool json;
  bool verbatim;
  const Cohort* cohort;
  std::size_t row = 0;

  [[nodiscard]] std::string text(std::string_view cell) const {
    if (json) return cell.empty() ? "null" : report::dump(cell);
    // Other separators are quoted too, since a spreadsheet may split at them.
    const bool quoted = cell.find_first_of(",\";\t\r\n") != cell.npos;
    const bool would_run = cell.find_first_of("=+-@\t\r") == 0 &&
                           !std::isfinite(parse_number(cell).value_or(HUGE_VAL));
    std::string spelt = quoted ? "\"" : "";
    if (would_run && !verbatim) spelt += '\'';
    for (const char c : cell) spelt.append(c == '"' ? 2 : 1, c);
    if (quoted) spelt += '"';
    return spelt;
  }

  std::string operator()(const Labels& cells) const { return text(cells[row]); }
  std::string operator()(const std::vector<bool>& cells) const { return cells[row] ? "1" : "0"; }

  std::string operator()(const std::vector<int>& cells) const {
    return cells[row] < 0 ? text("") : std::to_string(cells[row]);
  }

  std::string operator()(const std::vector<float>& cells) const {
    if (std::isnan(cells[row])) return text("");
    return fmt::to_string(cells[row]);
  }

  // To 12 digits, for a value that may be large beside its spread. JSON has no infinity.
  std::string operator()(const std::vector<double>& cells) const {
    const bool is_empty = json ? !std::isfinite(cells[row]) : std::isnan(cells[row]);
    return is_empty ? text("") : fmt::format("{:.12g}", cells[row]);
  }

  std::string operator()(const Result::Categories& cells) const {
    return text(cells.codes[row] < 0 ? "" : cells.levels[cells.codes[row]]);
  }

  std::string operator()(const Result::Samples& cells) const {
    return text(cells.rows[row] < 0 ? ""
                : cohort != nullptr ? cohort->id(cells.rows[row])
                                    : std::to_string(cells.rows[row] + 1));
  }

  // Joined by '|' in CSV, and an array in JSON.
  std::string operator()(const Result::Sets& cells) const {
    std::string joined;
    for (std::size_t at = row * cells.levels.size(); const std::string& level : cells.levels) {
      if (cells.members[at++] == 0) continue;
      if (!joined.empty()) joined += json ? ", " : "|";
      if (json) joined += text(level);
      for (const char c : json ? std::string_view() : level) {
        if (c == '|' || c == '\\') joined += '\\';
        joined += c;
      }
    }
    return json ? fmt::format("[{}]", joined) : text(joined);
  }
};

}  // namespace

ResultWriter::ResultWriter(const std::string& path, bool json, bool verbatim)
    : file_(path),
      json_(json),
      verbatim_(verbatim),
      separator_(lower_case(path).ends_with(".tsv") ? "\t" : ",") {
  require_extension(path, json ? ".json" : ".csv");
}

void ResultWriter::write(const Result& part, const Cohort* cohort,
                         const std::vector<std::size_t>& samples) {
  CellSpeller speller{json_, verbatim_, cohort};
  std::string buffer;
  if (prefixes_.empty()) {
    Labels names(cohort != nullptr ? 1 : 0, "id");
    for (const Result::Column& column : part.columns) names.push_back(column.name);
    for (const std::string& name : names) {
      const bool first = prefixes_.empty();
      prefixes_.push_back(json_   ? fmt::format("{}{}: ", first ? "\n{" : ", ", speller.text(name))
                          : first ? ""
                                  : separator_);
      if (!json_) buffer += prefixes_.back() + speller.text(name);
    }
    buffer += json_ ? R"({"rows": [)" : "\n";
  }
  for (std::size_t& row = speller.row; row < part.rows; ++row, ++rows_) {
    if (json_ && rows_ > 0) buffer += ',';
    auto prefix = prefixes_.begin();
    if (cohort != nullptr)
      buffer.append(*prefix++).append(
          speller.text(cohort->id(samples.empty() ? next_sample_++ : samples[row])));
    for (const Result::Column& column : part.columns)
      buffer.append(*prefix++).append(std::visit(speller, column.cells));
    buffer += json_ ? '}' : '\n';
    if (buffer.size() < 1 << 16) continue;
    file_.write(buffer);
    buffer.clear();
  }
  if (cohort != nullptr && next_sample_ == cohort->size()) next_sample_ = 0;
  file_.write(buffer);
}

void ResultWriter::commit(std::string_view extra) {
  if (json_) file_.write(fmt::format("\n]{}{}\n", extra == "{}" ? "" : ", ", extra.substr(1)));
  file_.commit();
}

}  // namespace manyview::io
