#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "manyview/model.hpp"

namespace manyview {

struct FactorOptions {
  std::optional<std::size_t> factors{};  ///< Chosen from the data when empty.
  std::uint64_t seed = 0;
};

/// Linear factors with sparse loadings, each shared by some views and absent from the others. They
/// are named f1, f2 and so on, by falling variance explained.
class Factors : public Model {
 public:
  /// Refuses any other kind of model.
  explicit Factors(const Model& model);

  /// Each batch of the cohort keeps its own column means, which the factors leave out.
  [[nodiscard]] static Factors train(const Cohort& cohort, const FactorOptions& options = {},
                                     const Run& run = {});

  /// For rows old or new, from any subset of the model's views. A sample with no view gets NaN.
  [[nodiscard]] Matrix project(const Cohort& cohort, const Run& run = {}) const;

  /// May be 0.
  [[nodiscard]] std::size_t size() const;
  /// `view`, `column`, and each factor's loading. A category has a row "COLUMN=LEVEL" for each
  /// level.
  [[nodiscard]] Result loadings() const;
  /// A row for each factor, with its share of each view's variance.
  [[nodiscard]] Matrix variance_explained() const;
  /// For each factor, its correlation with its twin in fits that had not seen the samples.
  [[nodiscard]] const std::vector<float>& stability() const;
};

}  // namespace manyview
