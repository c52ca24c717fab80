#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "manyview/run.hpp"
#include "manyview/terminal.hpp"

namespace manyview::cli {

/// Writes a result to standard output, and throws if that fails.
void print(std::string_view text);

void print_error(std::string_view text);

/// Everything that goes to standard error while a command works.
class Console {
 public:
  Console() = default;
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_bar(); }

  /// Shows the library's progress and messages here.
  [[nodiscard]] Run run();

  /// Prints whole lines, unless `quiet`.
  void say(std::string_view text);

  /// Takes the progress bar off the terminal, before something else is printed there.
  void clear_bar();

  bool quiet = false;
  std::size_t threads = 0;

 private:
  using Clock = std::chrono::steady_clock;

  void show(const Progress& progress);

  std::string stage_;
  Clock::time_point stage_start_;
  Clock::time_point last_shown_ = Clock::now();
  double fraction_shown_ = 0;
  bool drew_bar_ = false;
};

}  // namespace manyview::cli
