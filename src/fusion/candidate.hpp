#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experts/kind.hpp"
#include "fusion/held_out.hpp"

namespace manyview::fusion {

/// An expert trained on the folds, with what it said alone of the rows held out.
struct Candidate {
  experts::Plan plan;
  experts::Expert expert;
  std::vector<std::size_t> member_folds;  ///< The fold that each member never saw.
  TrainingCurve curve;

  Buffer opinions;           ///< For each of `HeldOutRows::rows`.
  std::vector<float> trust;  ///< The same; 0 where the expert had nothing to go on.
  std::optional<double> score;
  /// The log-likelihood of the held-out outcomes over that of the prior, at the best sharpness.
  double gain = 0;
  bool is_beaten = false;  ///< By a rival on the first folds, so that it trained on no more.

  /// The expert with that fold's member alone, if it has one.
  [[nodiscard]] std::optional<experts::Expert> of_fold(std::size_t fold) const;
};

/// Whether two plans compete for one place. Such plans are neighbours in any list.
[[nodiscard]] bool are_rivals(const experts::Plan& one, const experts::Plan& other);

/// Whether `plan` takes the place of an earlier rival. The first kind is the usual winner, so
/// another must lead by more than luck would give it.
[[nodiscard]] bool displaces(const experts::Plan& plan, double gain, const experts::Plan& earlier,
                             double earlier_gain);

/// Trains the plans on the folds, in parallel. Rivals race: once the first folds have shown enough
/// to choose by, only the best goes on.
[[nodiscard]] std::vector<Candidate> try_plans(const experts::Problem& problem,
                                               const HeldOutRows& held_out,
                                               const std::vector<experts::Plan>& plans,
                                               const Run& run, const std::string& stage);

/// Student's t of the rise in a joined candidate's held-out loss when one view is withheld.
[[nodiscard]] double need_for_view(const experts::Problem& problem, const HeldOutRows& held_out,
                                   const Candidate& candidate, std::size_t view);

}  // namespace manyview::fusion
