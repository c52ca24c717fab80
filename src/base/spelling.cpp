#include "base/spelling.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <cwchar>
#include <locale>
#include <memory>

namespace manyview {
namespace {

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

}  // namespace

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

std::string folded(std::string_view text) {
  const auto without_spaces = [](std::string plain) {
    std::erase_if(plain, [](unsigned char c) { return c <= ' '; });
    return plain;
  };
  if (std::ranges::all_of(text, is_ascii)) return without_spaces(lower_case(text));
  constexpr int options = UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
  utf8proc_uint8_t* mapped = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                   &mapped, static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<void, decltype(&std::free)> owner(mapped, std::free);
  return without_spaces(size < 0 ? std::string(text) : std::string(mapped, mapped + size));
}

std::string shown(std::string_view text) {
  std::string_view start = text.substr(0, std::min<std::size_t>(text.find('\0'), 60));
  while (!is_utf8(start)) start.remove_suffix(1);
  return fmt::format("'{}{}'", start, start.size() < text.size() ? "..." : "");
}

}  // namespace manyview
