#pragma once

#include "factors/model.hpp"

namespace manyview::factors {

[[nodiscard]] Model train(const Cohort& cohort, const FactorOptions& options, const Run& run);

}  // namespace manyview::factors
