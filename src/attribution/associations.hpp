#pragma once

#include "attribution/covariates.hpp"
#include "manyview/explain.hpp"
#include "supervised/model.hpp"

namespace manyview::attribution {

/// Tests each of a model's columns by itself against the outcomes, given the covariates.
class Associations {
 public:
  /// `info` has the model's task. The model must outlive this.
  Associations(const supervised::Model& model, const Views& views, const SampleInfo& info,
               const Run& run);

  /// Whether the outcomes differ at all.
  [[nodiscard]] bool has_contrast() const { return !responses_.empty(); }
  /// Of the views' columns side by side. NaN for one that cannot be tested.
  [[nodiscard]] const Numbers& q_values() const { return q_values_; }

  /// Gives a tested column its effect on the class `label`. Without such a class, that is its
  /// clearest effect.
  void describe(ColumnContribution& column, std::size_t at, const std::string& label) const;

 private:
  struct Tested;
  struct Finding {
    double p_value = NAN;
    std::size_t response = 0, level = 0;
  };

  [[nodiscard]] Tested prepare(std::size_t view) const;
  /// `cells` are of the tested rows. With `only`, the other responses are passed over.
  [[nodiscard]] Finding test(const Tested& tested, const Column& column, const Numbers& cells,
                             std::optional<std::size_t> only = {}) const;
  void test_view(std::size_t view, const Labels& covariates, Numbers& p_values, const Run& run);

  dataset::TrainingData data_;
  std::vector<metrics::Response> responses_;
  std::optional<Design> design_;
  std::vector<int> groups_;  // empty when all rows are independent
  std::vector<std::shared_ptr<const Tested>> tested_;
  Numbers q_values_;
};

}  // namespace manyview::attribution
