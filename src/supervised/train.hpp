#pragma once

#include "fusion/trials.hpp"
#include "supervised/model.hpp"
#include "supervised/recipe.hpp"

namespace manyview::supervised {

/// Learns the task of `info`, which a `Cohort` has checked. A training on part of a cohort is given
/// the `size` of the whole.
[[nodiscard]] Model train(const Views& views, const SampleInfo& info, const TrainOptions& options,
                          const Run& run, const std::optional<CohortSize>& size = {});

/// One training, with its recipe chosen and its options filled in.
struct Training : experts::Problem {
  const outcome::Kind* kind;
  TrainOptions options;
  std::shared_ptr<const outcome::Target> outcomes;  ///< The `target`.

  Training(const Views& all_views, const SampleInfo& info, const TrainOptions& given,
           const Run& run, const std::optional<CohortSize>& size = {});

  /// On all columns, whatever the option `panel` says.
  [[nodiscard]] Model fit(const Run& run);
  /// The default preset's second half, from experts that are trained already.
  [[nodiscard]] Model assemble(const fusion::Trials& trials, const Run& run) const;
  /// What the folds say of each labelled row that they did not learn from. Nothing when no view
  /// beats chance.
  [[nodiscard]] outcome::HeldOutAnswers answer_all_rows(const Run& run);

 private:
  void choose_scale(const Run& run);
  [[nodiscard]] Model start_model() const;
  [[nodiscard]] outcome::HeldOutAnswers answer(const fusion::HeldOutRows& held_out,
                                               std::span<const fusion::Ensemble> folds,
                                               const Run& run) const;
};

/// `train` with the option `panel`.
[[nodiscard]] Model train_panel(const Views& views, const SampleInfo& info,
                                const TrainOptions& options, const Run& run,
                                std::optional<CohortSize> size);

}  // namespace manyview::supervised
