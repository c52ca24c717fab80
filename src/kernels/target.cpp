#include "kernels/dispatch.hpp"
// clang-format off
#include <hwy/targets.h>
// clang-format on

#include <cstdlib>

#include "manyview/run.hpp"

namespace manyview {
namespace kernels {
namespace {

const std::vector<std::int64_t>& target_bits() {
  static const std::vector<std::int64_t> bits = hwy::SupportedAndGeneratedTargets();
  return bits;
}

std::size_t current_target = 0;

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
  return name != nullptr && use_target(name);
}

}  // namespace kernels

std::string_view simd_target() { return kernels::available_targets()[kernels::current_target]; }

}  // namespace manyview
