#include "experts/kind.hpp"

#include <array>

#include "features/relevance.hpp"

namespace manyview::experts {

const Kind& linear_kind();
const Kind& network_kind();
const Kind& kernel_kind();
const Kind& discriminant_kind();
const Kind& tree_kind();

std::span<const Kind* const> kinds() {
  static const std::array all = {&linear_kind(), &network_kind(), &kernel_kind(),
                                 &discriminant_kind(), &tree_kind()};
  return all;
}

const Kind& kind_named(std::string_view name) {
  return **std::ranges::find(kinds(), name, &Kind::name);
}

features::Features fit_features(const Problem& problem, const Plan& plan, const Rows& rows,
                                std::size_t most_columns) {
  using features::Scale;
  const bool is_dense = plan.scale == Scale::z_scores || plan.scale == Scale::ranks;
  const bool by_relevance = is_dense && plan.by_relevance && problem.uses("relevance");
  features::Features features;
  for (const std::size_t table : plan.tables) {
    const Matrix& values = problem.data.tables[table].values;
    const Rows present = dataset::rows_in_any(problem.data.tables, {&table, 1}, rows);
    features::ColumnEncoding encoding = features::encode_columns(problem.data.schema[table]);
    if (is_dense && !by_relevance)
      encoding = features::most_relevant(values, present, std::move(encoding), problem.outcome(),
                                         most_columns);
    features.parts.push_back(
        {table, by_relevance ? features::fit_relevant(plan.scale, values, present, encoding,
                                                      problem.outcome(), most_columns)
                             : features::Scaler::fit(plan.scale, values, present, encoding,
                                                     features::Moments::robust)});
  }
  return features;
}

}  // namespace manyview::experts
