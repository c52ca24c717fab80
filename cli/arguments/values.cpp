#include "arguments/values.hpp"

#include <charconv>

namespace manyview::cli {

std::size_t to_count(std::string_view text, std::size_t least) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size() || count < least) {
    refuse("give a whole number, {} or more", least);
  }
  return count;
}

std::pair<std::string, std::string> split_view(const std::string& text) {
  const std::size_t equals = text.find('=');
  // "<=0.1" is a cell, and "(?=" part of a regular expression.
  const bool is_operator = equals != text.npos && text.find_last_of("<>?", equals) + 1 == equals;
  if (equals == text.npos || (is_operator && equals > 0)) return {"", text};
  return {text.substr(0, equals), text.substr(equals + 1)};
}

}  // namespace manyview::cli
