#pragma once

#include <string>
#include <vector>

namespace manyview::report {

using TextRows = std::vector<std::vector<std::string>>;

/// Lines of cells as aligned text: the first column to the left, numbers to the right.
[[nodiscard]] std::string format_table(const TextRows& rows);

/// Indented, and broken into lines that fit a terminal.
[[nodiscard]] std::string paragraph(const std::string& text);

}  // namespace manyview::report
