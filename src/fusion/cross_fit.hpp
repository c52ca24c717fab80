#pragma once

#include <functional>
#include <vector>

#include "fusion/evaluator.hpp"
#include "fusion/trials.hpp"

namespace manyview::fusion {

struct CrossFit {
  Ensemble ensemble;
  /// The same without one fold's rows, for each fold. What they say of those rows, by the path
  /// that new rows take, is what an outcome's sets and scores should rest on.
  std::vector<Ensemble> folds{};
  std::vector<SourceSummary> sources{};
  std::vector<TrainingCurve> curves{};
};

/// The default preset, for any outcome: fits trust and the weights of the experts that were tried.
[[nodiscard]] CrossFit cross_fit(const experts::Problem& problem, const Trials& trials,
                                 const Run& run);

/// Gets an evaluator that has read some of a fold's rows, the place of the first, and how many.
using VisitHeldOut = std::function<void(std::size_t fold, const Evaluator& evaluator,
                                        std::size_t first, std::size_t count)>;

/// The held-out pass: each fold's ensemble reads its rows as it would read new ones, first whole,
/// and then `copies` times with each view withheld half of the time. The places of a copy follow
/// those of the one before it. Folds are visited in parallel.
void read_held_out(const experts::Problem& problem, const HeldOutRows& held_out,
                   std::span<const Ensemble> folds, std::size_t copies, Random random,
                   const VisitHeldOut& visit, const Run& run, const std::string& stage);

}  // namespace manyview::fusion
