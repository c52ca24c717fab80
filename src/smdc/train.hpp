#pragma once

#include <optional>
#include <vector>

#include "experts/expert.hpp"
#include "experts/problem.hpp"
#include "manyview/options.hpp"

namespace manyview::smdc {

struct Trained {
  std::vector<experts::Expert> experts;  ///< One for each view.
  std::vector<float> curve;
  double learning_rate = 0;
  std::optional<double> accuracy{};  ///< Out of fold, when the learning rate was cross-validated.
};

/// SMDC as published. `options` are filled in, but perhaps for the learning rate.
[[nodiscard]] Trained train(const experts::Problem& problem, const TrainOptions& options,
                            const Run& run);

}  // namespace manyview::smdc
