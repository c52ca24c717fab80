#pragma once

#include "attribution/covariates.hpp"
#include "dataset/labels.hpp"
#include "manyview/explore.hpp"

// Sets factors or clusters against traits that were never learnt from.
namespace manyview::attribution {

/// A number or a category of each row, or its follow-up.
struct Trait {
  std::string name;
  Numbers values;                      ///< For a category, positions in `levels`. NaN is unknown.
  Labels levels{};                     ///< Empty for a number.
  std::vector<FollowUp> follow_ups{};  ///< For survival, whose `values` are log-rank scores.
};

/// The covariates, and any labels or survival. One that cannot be tested is left out with a note.
[[nodiscard]] std::vector<Trait> traits_of(const SampleInfo& info, const Run& run);

/// Each trait against each of `found`, with q-values over all of those tests.
[[nodiscard]] std::vector<TraitTest> test_traits(std::span<const Trait> traits,
                                                 std::span<const Trait> found);

/// Those of each level of a category.
[[nodiscard]] std::vector<std::vector<FollowUp>> follow_ups_by(const Trait& category,
                                                               const Trait& survival);

}  // namespace manyview::attribution
