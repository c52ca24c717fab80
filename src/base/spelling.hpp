#pragma once

#include <string>
#include <string_view>

namespace manyview {

[[nodiscard]] bool is_utf8(std::string_view text);

[[nodiscard]] std::string lower_case(std::string_view text);

/// Equal for texts that differ only in letter case, spacing or Unicode form.
[[nodiscard]] std::string folded(std::string_view text);

/// The text in quotes for a message, cut short if it is long.
[[nodiscard]] std::string shown(std::string_view text);

}  // namespace manyview
