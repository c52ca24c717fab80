#include "manyview/factors.hpp"

#include "dataset/columns.hpp"
#include "factors/train.hpp"
#include "linalg/points.hpp"

namespace manyview {

Factors::Factors(const Model& model) : Model(model) {
  if (fit<factors::Model>() == nullptr) refuse_kind("the kind 'factors'");
}

Factors Factors::train(const Cohort& cohort, const FactorOptions& options, const Run& run) {
  return Factors(
      Model(std::make_shared<const factors::Model>(factors::train(cohort, options, run))));
}

Matrix Factors::project(const Cohort& cohort, const Run& run) const {
  return linalg::to_matrix(fit<factors::Model>()->project(cohort, run));
}

std::size_t Factors::size() const { return fit<factors::Model>()->size(); }
const std::vector<float>& Factors::stability() const { return fit<factors::Model>()->stability; }

Result Factors::loadings() const {
  Labels view_names, columns;
  std::vector<const float*> rows;
  for (std::size_t v = 0; const factors::ViewFactors& view : fit<factors::Model>()->views) {
    const ViewSchema& schema = views()[v++];
    for (std::size_t j = 0; j < view.loadings.rows(); ++j) {
      const std::size_t column = view.scaler.column_of(j), level = view.scaler.level_of(j);
      view_names.push_back(schema.name);
      columns.push_back(dataset::column_name(schema.columns, column));
      if (!schema.columns.empty() && level < schema.columns[column].levels.size())
        columns.back() += "=" + schema.columns[column].levels[level];
      rows.push_back(view.loadings[j]);
    }
  }
  Result table{rows.size(), {{"view", view_names}, {"column", columns}}};
  for (std::size_t k = 0; k < size(); ++k)
    table.add("f" + std::to_string(k + 1), [&](std::size_t j) { return rows[j][k]; });
  return table;
}

Matrix Factors::variance_explained() const {
  std::vector<float> shares;
  for (std::size_t k = 0; k < size(); ++k) {
    for (const factors::ViewFactors& view : fit<factors::Model>()->views)
      shares.push_back(view.explained[k]);
  }
  return {size(), views().size(), std::move(shares)};
}

}  // namespace manyview
