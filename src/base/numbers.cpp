#include "base/numbers.hpp"

#include <fast_float/fast_float.h>

#include <cmath>

namespace manyview {

// Not by std::from_chars, which Apple's library lacks for doubles before macOS 26.
double parse_double(std::string_view text) {
  double value = 0;
  const char *first = text.data(), *last = first + text.size();
  const auto [end, error] = fast_float::from_chars(first, last, value);
  return error == std::errc::invalid_argument || end != last ? std::nan("") : value;
}

}  // namespace manyview
