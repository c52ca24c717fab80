#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "manyview/run.hpp"

namespace manyview::io {

/// Appends at least `wanted` bytes to `text`, or else all that is left. Returns true if it gave
/// fewer only because a pipe has no more yet.
using ByteSource = std::function<bool(std::string& text, std::size_t wanted)>;

/// The bytes of a file, unpacked if it is gzipped. The path "-" is standard input.
[[nodiscard]] ByteSource open_bytes(const std::string& path, const std::string& name,
                                    const Run& run, bool may_pause);

}  // namespace manyview::io
