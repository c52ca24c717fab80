#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace manyview {

/// Makes Ctrl-C and its kin end the process at once, with no part of an `OutputFile` left behind.
/// A closed pipe or a file size limit becomes an error of the write. On Windows, standard output
/// becomes binary and the console takes UTF-8. Only for a program's `main`.
void handle_signals();

/// Takes the cursor's line off a terminal.
inline constexpr std::string_view erase_line = "\r\x1b[K";

/// Says whether standard error shows a progress bar, which such a signal should erase.
void erase_line_on_signal(bool erase);

[[nodiscard]] bool stderr_is_terminal();

/// The columns of the terminal on standard error, or 80 when that is not known.
[[nodiscard]] std::size_t terminal_width();

/// The text with a space for each control character that could steer a terminal. Lines stay.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace manyview
