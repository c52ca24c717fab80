#ifndef _WIN32

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <tuple>

#include "manyview/terminal.hpp"
#include "platform/part_file.hpp"

namespace manyview {
namespace {

std::atomic<bool> bar_visible = false;

// Ending here, and not by a flag, also ends a blocked read or write.
void on_termination(int signal) {
  platform::PartFile::remove_all();
  pollfd screen{.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
  if (bar_visible && poll(&screen, 1, 0) == 1) {
    std::ignore = write(STDERR_FILENO, erase_line.data(), erase_line.size());
  }
  if (signal == SIGINT) _exit(128 + SIGINT);
  (void)std::signal(signal, SIG_DFL);
  (void)std::raise(signal);
}

}  // namespace

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2}) {
    // A shell's background jobs and nohup ignore some of these, and they should stay so.
    if (std::signal(signal, on_termination) == SIG_IGN) (void)std::signal(signal, SIG_IGN);
  }
  (void)std::signal(SIGPIPE, SIG_IGN);
  (void)std::signal(SIGXFSZ, SIG_IGN);
}

void erase_line_on_signal(bool erase) { bar_visible = erase; }

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace manyview

#endif
