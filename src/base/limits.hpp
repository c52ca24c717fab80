#pragma once

#include <cstddef>
#include <string_view>

namespace manyview {

namespace limits {
inline constexpr std::size_t rows = 2'000'000'000;
inline constexpr std::size_t columns = 10'000'000;  // of one view
inline constexpr std::size_t views = 1'000;
inline constexpr std::size_t classes = 10'000;
inline constexpr std::size_t layer_width = 65'536;
}  // namespace limits

/// Throws `OutOfMemory` if a job needs more bytes than the machine, its container or the process
/// may have. `job` completes "... needs 12 GB of memory".
void require_memory(double bytes, std::string_view job);

}  // namespace manyview
