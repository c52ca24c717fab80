#pragma once

#include <string_view>
#include <vector>

namespace manyview::kernels {

/// The SIMD targets that this build has and this CPU runs, best first.
[[nodiscard]] const std::vector<std::string_view>& available_targets();

/// Switches every kernel to a target, or returns false if it is not available. Not thread-safe.
bool use_target(std::string_view name);

/// Applies MANYVIEW_SIMD.
bool use_target_from_environment();

}  // namespace manyview::kernels
