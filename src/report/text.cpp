#include "report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "manyview/report.hpp"
#include "manyview/terminal.hpp"

namespace manyview {
namespace report {
namespace {

std::size_t characters(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

std::string format_table(const TextRows& rows) {
  std::vector<std::size_t> widths;
  std::vector<bool> numeric;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    numeric.resize(widths.size(), true);
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], characters(row[i]));
      const bool is_number = row[i].find_first_not_of("0123456789.+-% ") == std::string::npos;
      if (i == 0 || (&row != rows.data() && !is_number)) numeric[i] = false;
    }
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - characters(row[i]), ' ');
      text += "  " + (numeric[i] ? padding + row[i] : row[i] + padding);
    }
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return printable(text);
}

std::string paragraph(const std::string& text) {
  constexpr std::size_t width = 94;
  TextRows lines;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (lines.empty() || lines.back()[0].size() + word.size() > width) lines.push_back({""});
    lines.back()[0] += word + ' ';
  }
  return format_table(lines);
}

}  // namespace report

std::string to_text(const Report& report) {
  std::string text = report.protocol + "\n\n";
  for (const auto& [question, answer] : report.findings)
    text += question + "\n" + report::paragraph(answer);
  for (const charts::Card& card : report.tables) {
    const auto& table = std::get<charts::TextTable>(card.content);
    report::TextRows rows{table.header};
    for (const std::vector<charts::Cell>& cells : table.rows) {
      rows.emplace_back();
      for (const charts::Cell& cell : cells)
        rows.back().push_back(cell.spread.empty() ? cell.text : cell.text + " " + cell.spread);
    }
    text += fmt::format("\n{}\n{}\n{}", card.title, report::paragraph(card.caption),
                        report::format_table(rows));
  }
  return text;
}

}  // namespace manyview
