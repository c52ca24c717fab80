#pragma once

#include <fmt/format.h>

#include <span>
#include <string>
#include <utility>

#include "manyview/diagnostic.hpp"

namespace manyview {

/// Throws an `InputError`. The text should say where the problem is, and how to fix it.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> text, Args&&... args) {
  throw InputError(fmt::format(text, std::forward<Args>(args)...));
}

template <class... Args>
void note(const Run& run, fmt::format_string<Args...> text, Args&&... args) {
  if (run.on_message)
    run.on_message(Severity::note, fmt::format(text, std::forward<Args>(args)...));
}

template <class... Args>
void warn(const Run& run, fmt::format_string<Args...> text, Args&&... args) {
  if (run.on_message) {
    run.on_message(Severity::warning, fmt::format(text, std::forward<Args>(args)...));
  }
}

/// A note or a warning, with its remedy in the front end's words.
void tell(const Run& run, Severity severity, const Diagnostic& diagnostic);

/// For inner calls, whose notes and warnings would repeat the caller's or be of data that were
/// damaged on purpose. Progress and cancelling still work.
[[nodiscard]] inline Run without_messages(const Run& run) { return {run.threads, run.on_progress}; }

/// The texts as the value of an option that takes a list.
[[nodiscard]] std::string option_list(std::span<const std::string> texts);

/// "'a', 'b', 'c' and 7 more", for a message.
[[nodiscard]] std::string quoted_list(std::span<const std::string> names, std::size_t most = 8);

}  // namespace manyview
