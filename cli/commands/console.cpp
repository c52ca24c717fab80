#include "commands/console.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <utility>

#include "manyview/output.hpp"
#include "manyview/read.hpp"

namespace manyview::cli {
namespace {

void to_stderr(std::string_view text) { (void)std::fwrite(text.data(), 1, text.size(), stderr); }

std::string time_left(double elapsed, double fraction) {
  if (fraction < 0.01 || elapsed < 0.5) return "";
  const auto seconds = static_cast<long>(elapsed * (1 - fraction) / fraction) + 1;
  if (seconds < 100) return fmt::format(", {} s left", seconds);
  if (seconds < 6000) return fmt::format(", {} min left", (seconds + 30) / 60);
  return fmt::format(", {:.1f} h left", static_cast<double>(seconds) / 3600);
}

}  // namespace

void print(std::string_view text) {
  OutputFile output("-");
  output.write(text);
  output.commit();
}

void print_error(std::string_view text) { to_stderr(fmt::format("error: {}\n", printable(text))); }

Run Console::run() {
  const auto on_progress = [this](const Progress& progress) {
    if (!quiet) show(progress);
    return true;
  };
  const auto on_message = [this](Severity severity, std::string_view text) {
    if (severity == Severity::note) return say(fmt::format("note: {}\n", text));
    clear_bar();
    to_stderr(fmt::format("warning: {}\n", printable(text)));
  };
  return {.threads = threads,
          .on_progress = on_progress,
          .on_message = on_message,
          .remedies = io::remedy_with_flags};
}

void Console::say(std::string_view text) {
  if (quiet) return;
  clear_bar();
  to_stderr(printable(text));
}

void Console::clear_bar() {
  if (std::exchange(drew_bar_, false)) to_stderr(erase_line);
  erase_line_on_signal(false);
}

void Console::show(const Progress& progress) {
  using namespace std::chrono_literals;
  const Clock::time_point now = Clock::now();
  if (progress.stage != stage_ || progress.fraction < fraction_shown_) {
    stage_ = progress.stage;
    stage_start_ = now;
    fraction_shown_ = 0;
  }
  static const bool on_terminal = stderr_is_terminal();
  const bool due = on_terminal
                       ? now >= last_shown_ + 100ms
                       : now >= last_shown_ + 2s && progress.fraction >= fraction_shown_ + 0.2;
  if (!due) return;
  last_shown_ = now;
  fraction_shown_ = progress.fraction;

  const double elapsed = std::chrono::duration<double>(now - stage_start_).count();
  const std::string status =
      fmt::format("{:.0f}%{}", 100 * progress.fraction, time_left(elapsed, progress.fraction));
  if (!on_terminal) return say(fmt::format("{}: {}\n", stage_, status));
  const std::string filled(static_cast<std::size_t>(24 * progress.fraction), '#');
  const std::string line = fmt::format("[{:<24}] {}: {}", filled, status, printable(stage_));
  to_stderr(fmt::format("\r{}\x1b[K", line.substr(0, terminal_width() - 1)));
  drew_bar_ = true;
  erase_line_on_signal(true);
}

}  // namespace manyview::cli
