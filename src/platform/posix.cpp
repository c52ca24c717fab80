#ifndef _WIN32

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "platform/cgroup.hpp"
#include "platform/system.hpp"

namespace manyview::platform {
namespace {

const CgroupLimits& own_cgroup_limits() {
  static const CgroupLimits limits = read_cgroup_limits("/");
  return limits;
}

}  // namespace

double usable_memory() {
  double bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_DATA, RLIMIT_AS}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) {
      bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
    }
  }
  return std::min(bytes, own_cgroup_limits().memory_bytes);
}

std::size_t usable_cores() {
  double cores = 0;
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    cores = CPU_COUNT(&allowed);
  }
#endif
  if (cores == 0) cores = std::thread::hardware_concurrency();
  cores = std::min(cores, std::ceil(own_cgroup_limits().cpus));
  return static_cast<std::size_t>(std::max(cores, 1.0));
}

void advise_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = 2 << 20;
  if (std::align(page, page, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

int open_to_read(const std::filesystem::path& path) {
  return path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

std::ptrdiff_t read_some(int descriptor, std::span<char> buffer) {
  return read(descriptor, buffer.data(), buffer.size());
}

bool can_read(int descriptor, int milliseconds) {
  pollfd input{descriptor, POLLIN, 0};
  return poll(&input, 1, milliseconds) != 0;
}

std::shared_ptr<const void> map_to_read(int descriptor, std::size_t size) {
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (start == MAP_FAILED) return nullptr;
  return {start, [size](void* at) { munmap(at, size); }};
}

void close_descriptor(int descriptor) { close(descriptor); }

std::FILE* open_to_write(const std::filesystem::path& path, bool exclusive) {
  return std::fopen(path.c_str(), exclusive ? "wbx" : "wb");
}

std::FILE* open_to_write(int descriptor) {
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  std::FILE* file = copy < 0 ? nullptr : fdopen(copy, "wb");
  if (copy >= 0 && file == nullptr) close(copy);
  return file;
}

bool may_write(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }
bool write_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0; }
bool is_terminal(std::FILE* file) { return isatty(fileno(file)) != 0; }

bool are_one_file(const std::filesystem::path& one, const std::filesystem::path& other) {
  struct stat a{};
  struct stat b{};
  return stat(one.c_str(), &a) == 0 && stat(other.c_str(), &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino && !S_ISCHR(a.st_mode);
}

void remove_file(const char* path) noexcept { unlink(path); }

std::string shell_quoted(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? R"('\'')" : std::string(1, c);
  return word + "'";
}

}  // namespace manyview::platform

#endif
