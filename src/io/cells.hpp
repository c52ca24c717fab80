#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace manyview::io {

inline constexpr float missing_value = std::numeric_limits<float>::quiet_NaN();

/// Empty, or a usual spelling of "not available".
[[nodiscard]] bool is_missing(std::string_view cell);

[[nodiscard]] double number_or_nan(std::string_view cell, char decimal);

/// The whole cell as a number, which may be infinite but is never NaN. Inline, since an optional
/// returned through memory stalls on every cell.
[[nodiscard]] inline std::optional<double> parse_number(std::string_view cell, char decimal = '.') {
  const double value = number_or_nan(cell, decimal);
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

/// Infinite, or about to become so as a float.
[[nodiscard]] inline bool overflows(double value) {
  return std::abs(value) > std::numeric_limits<float>::max();
}

/// Neither missing nor a number with either decimal mark.
[[nodiscard]] bool is_word(std::string_view cell);

[[nodiscard]] bool is_digits(std::string_view cell);
[[nodiscard]] bool has_digit(std::string_view cell);

/// A number with a currency, a percent sign or separators between its thousands.
[[nodiscard]] bool is_formatted_number(std::string_view cell);

/// Empty, or a usual header of an ID column.
[[nodiscard]] bool is_id_name(std::string_view name);

[[nodiscard]] bool is_utf8(std::string_view text);

[[nodiscard]] std::string lower_case(std::string_view text);

/// The letters and digits of a name without case or leading zeros: equal for near misses.
[[nodiscard]] std::string loose_spelling(std::string_view name);

/// The cell in quotes for a message, cut short if it is long.
[[nodiscard]] std::string shown(std::string_view cell);

}  // namespace manyview::io
