#include "dataset/cells.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/numbers.hpp"
#include "base/spelling.hpp"

namespace manyview::dataset {
namespace {

using Spellings = std::initializer_list<std::string_view>;

bool is_among(std::string_view text, Spellings spellings) {
  return std::ranges::find(spellings, text) != spellings.end();
}

std::optional<std::string_view> after_sign(std::string_view cell, Spellings signs) {
  for (const std::string_view sign : signs) {
    if (!cell.starts_with(sign)) continue;
    return cell.substr(std::min(cell.find_first_not_of(' ', sign.size()), cell.size()));
  }
  return {};
}

}  // namespace

bool is_missing(std::string_view cell) {
  static constexpr auto spellings = std::to_array<std::string_view>(
      {"", "NA", "NaN", "nan", "-nan", "NAN", "N/A", "n/a", "#N/A", "<NA>", "null", "NULL"});
  return std::ranges::find(spellings, cell) != spellings.end() || is_missing_phrase(cell);
}

bool is_missing_phrase(std::string_view cell) {
  // The last is from the Genomic Data Commons, and the others are errors in a spreadsheet.
  if (is_among(cell, {"#DIV/0!", "#NULL!", "#NUM!", "#VALUE!", "'--"})) return true;
  if (cell.size() < 4 || (cell[0] != '[' && cell[0] != 'N' && cell[0] != 'n')) return false;
  const bool bracketed = cell.starts_with('[') && cell.ends_with(']');
  const std::string words = lower_case(bracketed ? cell.substr(1, cell.size() - 2) : cell);
  return is_among(words, {"not available", "not applicable", "not evaluated", "not reported"}) ||
         (bracketed && is_among(words, {"unknown", "discrepancy", "pending", "null", "na", "n/a"}));
}

bool is_below_limit(std::string_view cell, char decimal) {
  const auto limit = after_sign(cell, {"<=", "<", "\u2264", "below ", "Below "});
  if (limit && parse_number(*limit, decimal)) return true;
  if (limit.value_or(cell).size() > 4) return false;
  const std::string word = lower_case(limit.value_or(cell));
  return limit ? is_among(word, {"lod", "loq", "llod", "lloq", "dl", "mdl", "lor", "rl"})
               : is_among(word, {"bdl", "blq", "bql", "blod", "bloq"});
}

std::optional<double> upper_limit(std::string_view cell, char decimal) {
  const auto limit = after_sign(cell, {">=", ">", "\u2265"});
  return limit ? parse_number(*limit, decimal) : std::nullopt;
}

double number_or_nan(std::string_view cell, char decimal) {
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  if (decimal == '.') return parse_double(cell);
  if (cell.find('.') != cell.npos) return missing_value;
  std::string respelled(cell);
  std::ranges::replace(respelled, decimal, '.');
  return parse_double(respelled);
}

}  // namespace manyview::dataset
