#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace manyview::report {

/// HTML or SVG. Any other string is text, and is escaped on its way in.
struct Markup {
  std::string source;

  Markup& operator+=(const Markup& more) {
    source += more.source;
    return *this;
  }
};

inline std::string as_source(std::string_view text) {
  constexpr std::string_view special = "<>&\"'";
  std::string source;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char letter = text[0];
    const bool is_non_character = text.starts_with("\uFFFE") || text.starts_with("\uFFFF");
    if (is_non_character ||
        (static_cast<unsigned char>(letter) < ' ' && letter != '\n' && letter != '\t')) {
      source += "\uFFFD";  // XML forbids them, even escaped
      text.remove_prefix(is_non_character ? 2 : 0);
    } else if (special.find(letter) == std::string_view::npos) {
      source += letter;
    } else {
      source += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return source;
}

inline const std::string& as_source(const Markup& markup) { return markup.source; }

template <class Number>
  requires std::is_arithmetic_v<Number>
Number as_source(Number number) {
  return number;
}

/// Like `fmt::format`, but text cannot become a tag or leave an attribute.
template <class... Args>
[[nodiscard]] Markup markup(const char* pattern, const Args&... args) {
  return {fmt::format(fmt::runtime(pattern), as_source(args)...)};
}

}  // namespace manyview::report
