#pragma once

#include <optional>
#include <vector>

#include "cmib/model.hpp"
#include "fusion/candidate.hpp"

namespace manyview::fusion {

/// Every expert that was tried on a problem.
struct Trials {
  std::optional<cmib::Model> embedder;
  HeldOutRows held_out;
  std::vector<Candidate> candidates{};
  bool found_signal = false;  ///< Whether a winner beats chance, allowing for how many were tried.

  /// The best of each set of rivals: one for each table, in order, and then the joined ones.
  [[nodiscard]] std::vector<const Candidate*> winners(const experts::Problem& problem) const;

  void test_against_chance(const experts::Problem& problem);

  /// Whether a candidate gets a vote: it beats chance, or none does.
  [[nodiscard]] bool votes(const Candidate& candidate) const;
};

/// Tries every kind of expert on each view, and then on the useful views side by side.
[[nodiscard]] Trials run_trials(experts::Problem& problem, const Run& run);

}  // namespace manyview::fusion
