#pragma once

#include "manyview/explain.hpp"
#include "outcome/judge.hpp"
#include "supervised/model.hpp"

namespace manyview::validation {

using outcome::Answers;
using outcome::Judge;
using outcome::Mark;

/// Some rows of the cohort, and their views.
struct Part {
  Views views;
  Rows rows;
};

/// The model of one fold, beside the outcomes that it is tested against. It takes all of the
/// cohort's views, though its training rows may have lacked some, as when one site alone ran an
/// assay.
struct FoldModel {
  const Judge& judge;
  std::size_t fold = 0;
  Rows known_views{};
  Labels view_names{};  ///< What each answer's `trust` is of.
  supervised::Model model{};

  /// Appends its answers, over the judge's classes and `view_names`.
  void answer(const Part& part, Answers& out, const Run& run,
              const PredictOptions& options = {}) const;

  [[nodiscard]] Answers answers(const Part& part, const Run& run) const {
    Answers out;
    answer(part, out, run);
    return out;
  }

  [[nodiscard]] Explanation explain(const Part& part, const ExplainOptions& options,
                                    const Run& run) const;
};

}  // namespace manyview::validation
