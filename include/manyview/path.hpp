#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Text is UTF-8, but on Windows a path takes a plain string for another code page.
namespace manyview {

[[nodiscard]] inline std::filesystem::path to_path(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

/// With '/' between its parts on every system.
[[nodiscard]] inline std::string path_text(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace manyview
