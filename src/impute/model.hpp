#pragma once

#include "impute/regression.hpp"
#include "manyview/imputer.hpp"

namespace manyview::impute {

/// The held-out R² of each column of a view. NaN where it could not be measured.
struct Quality {
  std::vector<float> from_others{};  ///< With the whole view hidden.
  std::vector<float> from_row{};     ///< With some of its cells hidden.

  /// The mean of `from_others`.
  [[nodiscard]] std::optional<double> overall() const;
};

struct Model {
  dataset::Schema schema;
  ImputerOptions options;
  std::vector<Basis> bases{};  ///< One for each view, as are the others.
  std::vector<Stack> stacks{};
  std::vector<Quality> qualities{};

  /// Without its qualities. Each view has one of `rows`.
  [[nodiscard]] static Model fit(const dataset::TrainingData& data, const Rows& rows,
                                 const Run& run);

  /// Each view's components for these rows, from all that they have.
  [[nodiscard]] std::vector<Buffer> components(const dataset::CheckedTables& tables,
                                               const Rows& rows) const;

  [[nodiscard]] static Model load(const store::Reader& in);
};

void save(const Quality& quality, const store::Writer& out);
void save(const Model& model, const store::Writer& out);

[[nodiscard]] Model train(const Cohort& cohort, const ImputerOptions& options, const Run& run);

}  // namespace manyview::impute
