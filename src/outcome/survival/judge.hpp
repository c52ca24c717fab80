#pragma once

#include "manyview/outcomes.hpp"
#include "outcome/judge.hpp"

namespace manyview::outcome {

[[nodiscard]] std::unique_ptr<Judge> judge_survival(std::shared_ptr<const Target> target,
                                                    std::vector<FollowUp> follow_ups);

}  // namespace manyview::outcome
