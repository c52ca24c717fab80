#include "io/formats/bytes.hpp"

#include <filesystem>
#include <system_error>

#include "base/messages.hpp"
#include "manyview/path.hpp"
#include "platform/input.hpp"

namespace manyview::io {

Bytes map_file(const std::string& path) {
  const auto fail = [&](std::error_code why) { refuse("cannot read {}: {}", path, why.message()); };
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(to_path(path), error);
  if (error) fail(error);
  if (size == 0) refuse("{} is empty; save or copy it again", path);
  const auto start = platform::InputFile(path, fail).map(size);
  return {.view = {static_cast<const char*>(start.get()), size}, .owner = start, .mapped = true};
}

}  // namespace manyview::io
