#pragma once

#include <cstddef>
#include <vector>

#include "dataset/folds.hpp"
#include "manyview/evaluate.hpp"
#include "validation/fold_model.hpp"
#include "validation/trainings.hpp"

namespace manyview::validation {

enum class Design {
  folds,        ///< Repeated, stratified cross-validation.
  forward,      ///< Each fold is tested on rows that come after its training rows.
  given,        ///< The caller's own splits.
  saved_model,  ///< Nothing is trained, and all rows are tested.
};

struct Splits {
  Design design = Design::folds;
  std::vector<dataset::Fold> folds{};  ///< Those of one repeat, then of the next.
  std::size_t repeats = 1;
  /// Rows that depend on each other share a unit: a group, or a stretch of time. Each row with an
  /// outcome has one, numbered from 0.
  std::vector<int> units{};
  std::size_t groups = 0;  ///< Among the rows with an outcome, where a row without one is its own.
  Rows sequence{};         ///< For `Design::forward`: the rows with an outcome, earliest first.

  [[nodiscard]] std::size_t per_repeat() const { return folds.size() / repeats; }
};

/// Refuses a design that cannot be sound, and warns of one that is weak.
[[nodiscard]] Splits plan_splits(const Judge& judge, const Labels& groups, const Labels& order,
                                 bool has_saved_model, const EvaluationOptions& options,
                                 Random random, Trainings& trainings);

/// For each row, the row whose outcome it takes in one permutation. The outcomes keep their ties to
/// each other, within a group or over time, and lose only those to the views.
[[nodiscard]] Rows permuted_sources(const Splits& splits, const outcome::Target& target,
                                    Random random);

/// The `given` splits, drawn anew for permuted outcomes: each row goes where its source went.
/// Splits that stayed would be balanced for the true outcomes alone, which lowers every permuted
/// score.
[[nodiscard]] std::vector<Split> following(std::span<const Split> given, const Rows& sources);

/// A group that is on both sides of one of the `given` splits. `groups` may be empty.
[[nodiscard]] std::optional<std::string> cut_group(std::span<const Split> given,
                                                   const Labels& groups);

}  // namespace manyview::validation
