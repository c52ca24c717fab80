#pragma once

#include <functional>
#include <span>

#include "manyview/evaluate.hpp"
#include "validation/splits.hpp"

namespace manyview::validation {

/// Gives scores of held-out answers their spread between folds, and a 95% interval.
///
/// The interval is a jackknife that leaves out whole blocks of units, so that neither a group's
/// rows nor a row's repeats count as independent.
class Scorer {
 public:
  Scorer(const Splits& splits, Random random);

  /// For the scores of one group, within which rows are all that can be left out.
  [[nodiscard]] Scorer by_rows() const;

  /// Of the answers at `picked`, which is not empty.
  [[nodiscard]] Scorecard card(std::string name, std::span<const Mark> marks, const Rows& picked,
                               const outcome::Measure& measure) const;

  /// One score, of all of `marks`. Without any, it is undefined for the reason `why_none`.
  [[nodiscard]] Score score(std::string name, std::span<const Mark> marks, std::string why_none,
                            const std::function<metrics::Metric(const Rows&)>& measure) const;

 private:
  std::vector<int> blocks_;  // of each row
  double inflation_ = 1;     // of the variance
  double units_per_row_;
};

}  // namespace manyview::validation
