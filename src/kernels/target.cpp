#include "kernels/dispatch.hpp"
// clang-format off
#include <hwy/targets.h>
// clang-format on

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/messages.hpp"
#include "base/spelling.hpp"
#include "manyview/run.hpp"

namespace manyview {
namespace kernels {
namespace {

const std::vector<std::int64_t>& target_bits() {
  static const std::vector<std::int64_t> bits = hwy::SupportedAndGeneratedTargets();
  return bits;
}

std::size_t current_target = 0;

std::string& unknown_target() {
  static std::string name;
  return name;
}

}  // namespace

const std::vector<std::string_view>& available_targets() {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> all;
    for (const std::int64_t bit : target_bits()) all.emplace_back(hwy::TargetName(bit));
    return all;
  }();
  return names;
}

bool use_target(std::string_view name) {
  for (std::size_t i = 0; i < available_targets().size(); ++i) {
    if (available_targets()[i] != name) continue;
    hwy::DisableTargets(target_bits()[i] - 1);  // better targets have lower bits
    current_target = i;
    return true;
  }
  return false;
}

bool use_target_from_environment() {
  const char* name = std::getenv("MANYVIEW_SIMD");
  if (name == nullptr || *name == '\0') return false;
  for (int bit = 0; bit < 63; ++bit) {
    const std::string_view target = hwy::TargetName(std::int64_t{1} << bit);
    // A set that this processor lacks is no mistake, since one setting may serve many machines.
    if (target != "Unknown" && lower_case(target) == lower_case(name)) return use_target(target);
  }
  // Highway names only the sets of the architecture that it was built for.
  if (std::ranges::count(std::array{"avx2", "avx3", "sse4", "neon"}, lower_case(name)) > 0)
    return false;
  // This runs before main, where nothing could catch an error, so `simd_target` throws it.
  unknown_target() = name;
  return false;
}

}  // namespace kernels

std::string_view simd_target() {
  const std::vector<std::string_view>& targets = kernels::available_targets();
  if (!kernels::unknown_target().empty()) {
    refuse("MANYVIEW_SIMD is {}, which is no instruction set; unset it, or choose from {}",
           shown(kernels::unknown_target()),
           quoted_list(std::vector<std::string>(targets.begin(), targets.end())));
  }
  return targets[kernels::current_target];
}

}  // namespace manyview
