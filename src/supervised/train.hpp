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
  std::vector<fusion::Intake> intakes;              ///< What `data` has been through.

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
  void close_shortcuts(const Run& run);
  void choose_scale(const Run& run);
  [[nodiscard]] Model start_model() const;
  [[nodiscard]] outcome::HeldOutAnswers answer(const fusion::HeldOutRows& held_out,
                                               std::span<const fusion::Ensemble> folds,
                                               const Run& run) const;
};

/// Nested cross-validation: what models say of the rows that they never saw, when each is trained
/// on its fold's rows of `views_for(rows)`, and makes all of its choices anew.
[[nodiscard]] outcome::HeldOutOpinions nested_opinions(
    const Training& whole, const SampleInfo& info, const TrainOptions& options,
    const CohortSize& size, const std::function<Views(const Rows&)>& views_for, const Run& run);

/// The factor by which some held-out opinions are best softened, and their gain in log-likelihood
/// over the prior with it.
struct Softening {
  float factor = 1;
  double gain = 0;
};
[[nodiscard]] Softening best_softening(const outcome::HeldOutOpinions& held_out,
                                       const outcome::Target& target);

/// `train` with the option `panel`.
[[nodiscard]] Model train_panel(const Views& views, const SampleInfo& info,
                                const TrainOptions& options, const Run& run,
                                std::optional<CohortSize> size);

}  // namespace manyview::supervised
