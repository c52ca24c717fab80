#ifdef _WIN32

#include <fcntl.h>
#include <io.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "manyview/terminal.hpp"
#include "platform/part_file.hpp"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

namespace manyview {
namespace {

std::atomic<bool> bar_visible = false;
UINT earlier_code_page = 0;

void restore_console() {
  if (earlier_code_page != 0) SetConsoleOutputCP(earlier_code_page);
}

// Runs on a thread of its own, so it also ends a blocked read.
BOOL WINAPI on_termination(DWORD /*event*/) {
  platform::PartFile::remove_all();
  DWORD written = 0;
  if (bar_visible)
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), erase_line.data(),
              static_cast<DWORD>(erase_line.size()), &written, nullptr);
  restore_console();
  return TerminateProcess(GetCurrentProcess(), 130);
}

}  // namespace

void handle_signals() {
  SetConsoleCtrlHandler(on_termination, TRUE);
  _setmode(_fileno(stdout), _O_BINARY);
  earlier_code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  (void)std::atexit(restore_console);
  if (DWORD mode = 0; GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0)
    SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void erase_line_on_signal(bool erase) { bar_visible = erase; }

std::size_t terminal_width() {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen) == 0) return 80;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

}  // namespace manyview

#endif
