#pragma once

#include "dataset/schema.hpp"
#include "manyview/explain.hpp"

namespace manyview::attribution {

/// What each column did for one class or cluster, with the views' columns side by side.
struct Profile {
  std::string label;
  std::size_t rows = 0;
  std::vector<double> contributions{};  ///< Any one past the columns is an embedding's.
  std::vector<double> z_scores{};       ///< NaN where there is none.
};

class Associations;

/// Each profile's `top` markers, or all for 0, and those of their mean. With `tests`, only the
/// columns that pass them.
[[nodiscard]] Explanation rank_markers(const dataset::Schema& schema,
                                       std::span<const Profile> profiles,
                                       const ExplainOptions& options,
                                       const Associations* tests = nullptr);

/// The mean by rows of the folds' explanations, with its `top` columns and their stability. A
/// column that a fold does not list counts as 0 there.
[[nodiscard]] Explanation mean_of(std::span<const Explanation> parts, std::size_t top);

/// Where each view starts among the views' columns side by side, and then where the last ends.
[[nodiscard]] std::vector<std::size_t> view_starts(const dataset::Schema& schema);

/// The view of the column at this place among them, and its place in that view.
[[nodiscard]] std::pair<std::size_t, std::size_t> locate(const dataset::Schema& schema,
                                                         std::size_t at);
[[nodiscard]] ColumnContribution named(const dataset::Schema& schema, std::size_t at);

/// A row of a heat map: how far each class or cluster lies above the average in one column.
struct MarkerLevels {
  std::string view;
  std::string column;
  std::vector<double> z_scores{};  ///< NaN for one that lacks the column.
};

}  // namespace manyview::attribution
