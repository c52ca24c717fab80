#ifdef _WIN32

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <cerrno>
#include <thread>

#include "platform/per_thread.hpp"
#include "platform/system.hpp"

// Last, since its macros take such names as `near` and `small`.
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

namespace manyview::platform {
namespace {

HANDLE handle_of(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }

std::FILE* as_file(int descriptor) {
  std::FILE* file = descriptor < 0 ? nullptr : _fdopen(descriptor, "wb");
  if (descriptor >= 0 && file == nullptr) _close(descriptor);
  return file;
}

}  // namespace

void keep_until_thread_ends(std::shared_ptr<void> object) {
  using Kept = std::vector<std::shared_ptr<void>>;
  static const struct Slot {
    DWORD index = FlsAlloc([](void* kept) { delete static_cast<Kept*>(kept); });
    ~Slot() { FlsFree(index); }
  } slot;
  if (FlsGetValue(slot.index) == nullptr && FlsSetValue(slot.index, new Kept) == 0)
    throw std::bad_alloc();
  static_cast<Kept*>(FlsGetValue(slot.index))->push_back(std::move(object));
}

double usable_memory() {
  // Asked once: wine answers 0 to one of two threads that ask together.
  static const double bytes = [] {
    MEMORYSTATUSEX status{};
    status.dwLength = sizeof status;
    return GlobalMemoryStatusEx(&status) != 0 ? static_cast<double>(status.ullTotalPhys) : 1e18;
  }();
  return bytes;
}

std::size_t usable_cores() { return std::max(std::thread::hardware_concurrency(), 1U); }

void advise_huge_pages(void* /*start*/, std::size_t /*bytes*/) {}

int open_to_read(const std::filesystem::path& path) {
  if (path != "-") return _wopen(path.c_str(), _O_RDONLY | _O_BINARY | _O_NOINHERIT);
  const int copy = _dup(0);
  if (copy >= 0) _setmode(copy, _O_BINARY);
  return copy;
}

std::ptrdiff_t read_some(int descriptor, std::span<char> buffer) {
  return _read(descriptor, buffer.data(),
               static_cast<unsigned>(std::min<std::size_t>(buffer.size(), 1 << 30)));
}

// What is no pipe, or a closed one, makes the call fail.
bool can_read(int descriptor, int milliseconds) {
  for (DWORD bytes = 0;; milliseconds -= 10, Sleep(10)) {
    if (PeekNamedPipe(handle_of(descriptor), nullptr, 0, nullptr, &bytes, nullptr) == 0)
      return true;
    if (bytes > 0 || milliseconds <= 0) return bytes > 0;
  }
}

std::shared_ptr<const void> map_to_read(int descriptor, std::size_t size) {
  HANDLE mapping = CreateFileMappingW(handle_of(descriptor), nullptr, PAGE_READONLY, 0, 0, nullptr);
  void* start = mapping == nullptr ? nullptr : MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size);
  if (mapping != nullptr) CloseHandle(mapping);
  if (start != nullptr) return {start, [](void* at) { UnmapViewOfFile(at); }};
  errno = ENOMEM;
  return nullptr;
}

void close_descriptor(int descriptor) { _close(descriptor); }

std::FILE* open_to_write(const std::filesystem::path& path, bool exclusive) {
  // Shared for deletion, so that Ctrl-C can remove a part that is still open.
  HANDLE file =
      CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr,
                  exclusive ? CREATE_NEW : OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file != INVALID_HANDLE_VALUE)
    return as_file(_open_osfhandle(reinterpret_cast<std::intptr_t>(file), _O_WRONLY | _O_BINARY));
  errno = GetLastError() == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
  return nullptr;
}

std::FILE* open_to_write(int descriptor) { return as_file(_dup(descriptor)); }

bool may_write(const std::filesystem::path& path) { return _waccess(path.c_str(), 2) == 0; }
bool write_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

// Not by _isatty, which takes NUL for a terminal.
bool is_terminal(std::FILE* file) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(_fileno(file)), &mode) != 0;
}

bool are_one_file(const std::filesystem::path& one, const std::filesystem::path& other) {
  std::error_code ignored;
  // Names that differ only in letter case are of one file, even before it exists.
  return CompareStringOrdinal(one.c_str(), -1, other.c_str(), -1, TRUE) == CSTR_EQUAL ||
         std::filesystem::equivalent(one, other, ignored);
}

void remove_file(const wchar_t* path) noexcept { DeleteFileW(path); }

// Both cmd and PowerShell take these.
std::string shell_quoted(std::string_view text) {
  std::string word = "\"";
  for (const char c : text) word.append(c == '"' ? 2 : 1, c);
  return word + '"';
}

}  // namespace manyview::platform

#endif
