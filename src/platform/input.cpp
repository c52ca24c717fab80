#include "platform/input.hpp"

#include <cerrno>
#include <utility>

#include "manyview/path.hpp"
#include "platform/system.hpp"

namespace manyview::platform {

InputFile::InputFile(const std::string& path, OnError on_error) : on_error_(std::move(on_error)) {
  while ((descriptor_ = open_to_read(to_path(path))) < 0) fail();
}

InputFile::~InputFile() { close_descriptor(descriptor_); }

std::size_t InputFile::read(std::span<char> buffer) {
  for (;; fail()) {
    if (const std::ptrdiff_t got = read_some(descriptor_, buffer); got >= 0) return got;
  }
}

bool InputFile::is_ready(std::chrono::milliseconds within) const {
  return can_read(descriptor_, static_cast<int>(within.count()));
}

std::shared_ptr<const void> InputFile::map(std::size_t size) {
  for (;; fail()) {
    if (std::shared_ptr<const void> start = map_to_read(descriptor_, size)) return start;
  }
}

void InputFile::fail() const { on_error_({errno, std::generic_category()}); }

}  // namespace manyview::platform
