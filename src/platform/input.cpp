#include "platform/input.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace manyview::platform {

InputFile::InputFile(const std::string& path, OnError on_error) : on_error_(std::move(on_error)) {
  for (;; fail()) {
    descriptor_ = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor_ >= 0) return;
  }
}

InputFile::~InputFile() { close(descriptor_); }

std::size_t InputFile::read(std::span<char> buffer) {
  for (;; fail()) {
    const ssize_t got = ::read(descriptor_, buffer.data(), buffer.size());
    if (got >= 0) return got;
  }
}

std::shared_ptr<const void> InputFile::map(std::size_t size) {
  for (;; fail()) {
    void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
    if (start != MAP_FAILED) return {start, [size](void* at) { munmap(at, size); }};
  }
}

void InputFile::fail() const { on_error_({errno, std::generic_category()}); }

bool matches_glob(const std::string& glob, const std::string& name) {
  return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

}  // namespace manyview::platform
