#include "base/numbers.hpp"

#include <fast_float/fast_float.h>

namespace manyview {

// Not by std::from_chars, which Apple's library lacks for doubles before macOS 26.
std::optional<double> parse_double(std::string_view text) {
  double value = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = fast_float::from_chars(text.data(), last, value);
  return error == std::errc::invalid_argument || end != last ? std::nullopt : std::optional(value);
}

}  // namespace manyview
