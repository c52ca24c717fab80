#pragma once

#include <map>

#include "attribution/score_test.hpp"
#include "manyview/explain.hpp"
#include "outcome/outcome.hpp"

namespace manyview::attribution {

/// A column that passed, with its value in each row of the cohort. That of a level is 0 or 1.
struct Marker {
  ColumnContribution column;
  Numbers values;
};

/// Tests each column against the outcomes, given the covariates: by itself, and beside each other.
class Associations {
 public:
  /// `info` has outcomes of this `kind`.
  Associations(dataset::Schema schema, dataset::CheckedTables tables, const outcome::Kind& kind,
               const SampleInfo& info, const Run& run);

  /// Whether the outcomes differ at all.
  [[nodiscard]] bool has_contrast() const { return !responses_.empty(); }
  [[nodiscard]] std::string effect_name() const {
    return has_contrast() ? responses_.front().effect_name() : "";
  }
  /// Of the views' columns side by side. NaN for one that cannot be tested.
  [[nodiscard]] const Numbers& q_values() const { return q_values_; }

  /// The column at this place, with its effect on the class `label`. Without such a class, that is
  /// its clearest effect.
  [[nodiscard]] Marker marker(std::size_t at, const std::string& label = {}) const;

  /// Of the columns that pass `fdr`, the clearest of each view, the clearest first.
  [[nodiscard]] std::vector<Marker> clearest(double fdr, std::size_t most_of_a_view) const;

 private:
  struct Finding {
    double p_value = NAN;
    std::size_t response = 0, level = 0;
  };

  [[nodiscard]] Tested prepare(const Rows& views, std::size_t most_rows) const;
  /// `cells` are of the tested rows. With `only`, the other responses are passed over.
  [[nodiscard]] Finding test(const Tested& tested, const Column& column, const Numbers& cells,
                             std::optional<std::size_t> only = {}) const;
  void test_view(std::size_t view, const Labels& covariates, const Run& run);
  void test_pairs();

  dataset::TrainingData data_;
  std::vector<metrics::Response> responses_;
  std::optional<Design> design_;
  std::vector<int> groups_;  // empty when all rows are independent
  std::vector<Tested> tested_;
  Numbers p_values_, q_values_;
  std::map<std::size_t, std::size_t> partners_;  // of the columns that are clearer in a pair
};

}  // namespace manyview::attribution
