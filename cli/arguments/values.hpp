#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "manyview/error.hpp"

// Readers of an option's value. Each refuses a bad one by saying what it takes.
namespace manyview::cli {

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> text, Args&&... args) {
  throw InputError(fmt::format(text, std::forward<Args>(args)...));
}

[[nodiscard]] std::size_t to_count(std::string_view text, std::size_t least = 1);

/// `[VIEW=]VALUE` as the view, which may be empty, and the value.
[[nodiscard]] std::pair<std::string, std::string> split_view(const std::string& text);

/// Setters for `Option::set`.
[[nodiscard]] inline auto set_text(std::string& target) {
  return [&target](const std::string& text) { target = text; };
}

[[nodiscard]] inline auto set_choice(std::string& target, std::vector<std::string> choices) {
  return [&target, choices = std::move(choices)](const std::string& text) {
    if (std::ranges::count(choices, text) == 0)
      refuse("choose one of '{}'", fmt::join(choices, "', '"));
    target = text;
  };
}

[[nodiscard]] inline auto set_true(bool& target) {
  return [&target](const std::string&) { target = true; };
}
[[nodiscard]] auto set_count(auto& target, std::size_t least = 1) {
  return [&target, least](const std::string& text) { target = to_count(text, least); };
}

}  // namespace manyview::cli
