#include "io/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <cwchar>
#include <locale>

namespace manyview::io {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

double parse_with_point(std::string_view cell) {
  double value = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
  if (error == std::errc::invalid_argument || end != cell.end()) return missing_value;
  if (error == std::errc()) return value;
  const bool tiny = cell.find("e-") != cell.npos || cell.find("E-") != cell.npos;
  return tiny ? 0 : std::numeric_limits<double>::infinity();
}

}  // namespace

bool is_missing(std::string_view cell) {
  static constexpr auto spellings = std::to_array<std::string_view>(
      {"", "NA", "NaN", "nan", "-nan", "NAN", "N/A", "n/a", "#N/A", "<NA>", "null", "NULL"});
  return std::ranges::find(spellings, cell) != spellings.end();
}

double number_or_nan(std::string_view cell, char decimal) {
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  if (decimal == '.') return parse_with_point(cell);
  if (cell.find('.') != cell.npos) return missing_value;
  std::string respelled(cell);
  std::ranges::replace(respelled, decimal, '.');
  return parse_with_point(respelled);
}

bool is_word(std::string_view cell) {
  return !is_missing(cell) && !parse_number(cell) && !parse_number(cell, ',');
}

bool is_digits(std::string_view cell) {
  return !cell.empty() && std::ranges::all_of(cell, is_digit);
}

bool has_digit(std::string_view cell) { return std::ranges::any_of(cell, is_digit); }

bool is_formatted_number(std::string_view cell) {
  static constexpr auto marks = std::to_array<std::string_view>(
      {",", ".", " ", "'", "%", "$", "(", ")", "€", "£", "¥", "\u00a0", "\u202f", "\u2212"});
  bool marked = false;
  if (!has_digit(cell)) return false;
  while (!cell.empty()) {
    const auto* mark = std::ranges::find_if(marks, [&](auto m) { return cell.starts_with(m); });
    if (mark == marks.end() && !is_digit(cell[0]) && cell[0] != '-' && cell[0] != '+') return false;
    marked |= mark != marks.end();
    cell.remove_prefix(mark == marks.end() ? 1 : mark->size());
  }
  return marked;
}

bool is_id_name(std::string_view name) {
  static constexpr auto usual = std::to_array<std::string_view>(
      {"id", "sample", "sampleid", "samplename", "patientid", "subject", "subjectid"});
  if (name.empty() || name == "Unnamed: 0") return true;  // pandas, on saving a table twice
  return !has_digit(name) && std::ranges::find(usual, loose_spelling(name)) != usual.end();
}

bool is_utf8(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return true;
  using Utf8 = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  const auto* begin = reinterpret_cast<const char8_t*>(text.data());
  std::mbstate_t state{};
  return std::use_facet<Utf8>(std::locale::classic())
             .length(state, begin, begin + text.size(), text.size()) == std::ssize(text);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string loose_spelling(std::string_view name) {
  std::string loose;
  bool in_number = false;
  for (const char c : lower_case(name)) {
    if (c == '0' && !in_number) continue;
    in_number = is_digit(c);
    if (in_number || (c >= 'a' && c <= 'z') || !is_ascii(c)) loose.push_back(c);
  }
  return loose;
}

std::string shown(std::string_view cell) {
  std::string_view start = cell.substr(0, std::min<std::size_t>(cell.find('\0'), 60));
  while (!is_utf8(start)) start.remove_suffix(1);
  return fmt::format("'{}{}'", start, start.size() < cell.size() ? "..." : "");
}

}  // namespace manyview::io
