#pragma once

#include <string_view>

namespace manyview {

/// The number that the whole text spells, or else NaN. One too large for a double is infinite.
[[nodiscard]] double parse_double(std::string_view text);

}  // namespace manyview
