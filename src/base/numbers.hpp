#pragma once

#include <optional>
#include <string_view>

namespace manyview {

/// The number that the whole text spells, if any. One too large for a double is infinite.
[[nodiscard]] std::optional<double> parse_double(std::string_view text);

}  // namespace manyview
