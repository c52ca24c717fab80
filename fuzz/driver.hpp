#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "manyview/matrix.hpp"

namespace manyview::fuzz {

/// Each target defines these two. `try_input` may throw only `InputError` or `OutOfMemory`.
std::vector<std::string> seeds();
void try_input(std::string_view input);

/// Puts `bytes` in one of a few files in memory, and returns its path.
std::string as_file(std::string_view bytes, std::size_t slot = 0);

/// Reads the first rows, and aborts at an infinite value, which every reader must refuse.
void check(const Matrix& matrix);

}  // namespace manyview::fuzz
