#pragma once

#include <string>
#include <string_view>

#include "store/archive.hpp"

namespace manyview::store {

/// Rises with any change that an older release would misread. Older versions stay readable.
inline constexpr int format_version = 1;

/// A safetensors file whose metadata hold the format version, the settings and a checksum.
[[nodiscard]] std::string encode(const Archive& archive);

/// Throws an `InputError` whose text continues "cannot open the model FILE: ".
[[nodiscard]] Archive decode(std::string_view bytes);

}  // namespace manyview::store
