#pragma once

// Every kernel file includes this before Highway, so that all compile the same targets.
// Scalable vectors are left out because the register tiles are arrays.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#include "kernels/target.hpp"

namespace manyview::kernels {

// Runs at start-up in any program that links a kernel.
inline const bool target_forced = use_target_from_environment();

}  // namespace manyview::kernels
