#pragma once

#include "outcome/judge.hpp"

namespace manyview::outcome {

[[nodiscard]] std::unique_ptr<Judge> judge_measurements(std::shared_ptr<const Target> target,
                                                        std::vector<double> values);

}  // namespace manyview::outcome
