#pragma once

#include "features/scaled_rows.hpp"
#include "manyview/factors.hpp"

// x = mean + W z + noise in each view, with z ~ N(0, I) and a noise for each column.
namespace manyview::factors {

struct ViewFactors {
  features::Scaler scaler;
  Buffer means;                    ///< Of all rows, and then of each of the model's batches.
  Buffer loadings;                 ///< W, with a row for each output of the scaler.
  std::vector<float> precisions;   ///< Of each output's noise.
  std::vector<float> explained{};  ///< Each factor's share of the view's variance.
};

struct Model {
  dataset::Schema schema;
  FactorOptions options;
  Labels batches;  ///< Those of five samples or more.
  std::vector<ViewFactors> views;
  std::vector<float> stability{};

  [[nodiscard]] std::size_t size() const { return views.front().explained.size(); }

  /// E[z | x] of these rows, or NaN. `batch_of` has a row of the means for each row of the tables.
  [[nodiscard]] Buffer project(const dataset::CheckedTables& tables, const Rows& rows,
                               const Rows& batch_of, const Run& run) const;
  /// The same for a cohort. A new batch is centred on its own rows.
  [[nodiscard]] Buffer project(const Cohort& cohort, const Run& run) const;

  [[nodiscard]] static Model load(const store::Reader& in);
};

/// Adds the batches of five rows or more that `names` lacks. Gives each row's place among them from
/// 1, or 0.
[[nodiscard]] Rows place_in_batches(const SampleInfo& info, const dataset::CheckedTables& tables,
                                    Labels& names, const Run& run);

void save(const ViewFactors& view, const store::Writer& out);
void save(const Model& model, const store::Writer& out);

}  // namespace manyview::factors
