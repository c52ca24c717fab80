#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/messages.hpp"
#include "base/rows.hpp"
#include "manyview/table.hpp"

namespace manyview::dataset {

/// The rows of one view, or of the labels or groups.
struct JoinPart {
  std::string name{};  ///< For messages.
  std::size_t rows = 0;
  std::span<const std::string> ids{};  ///< One for each row, or none.
  /// Rows with nothing in them, ascending, which may be padding and no samples.
  std::span<const std::size_t> empty_rows{};
  /// Where a row stands in a file of text, such as "line 7". Unset for any other source.
  std::function<std::string(std::size_t)> position{};
  /// Of a part that is no view. With them an ID may repeat, in rows that agree.
  std::span<const std::string> labels{};
};

struct JoinRules {
  std::size_t view_count = 0;  ///< The first parts are views, and the rest labels or groups.
  /// Learning needs samples that the views share, and prediction only warns when there are none.
  bool training = false;
};

struct Join {
  std::size_t samples = 0;
  std::vector<std::string> ids{};  ///< Empty when no part has IDs.
  /// For each part, its row for each sample or `Matrix::absent`; empty when they are in order.
  std::vector<Rows> rows{};

  /// A part's content, with one row for each sample.
  [[nodiscard]] View select(std::size_t part, const Table& table) const;
  [[nodiscard]] Labels select(std::size_t part, Labels labels) const;
};

/// Matches rows by ID, keeping every sample of any view, or else by position.
[[nodiscard]] Join join_rows(std::span<const JoinPart> parts, JoinRules rules, const Run& run);

}  // namespace manyview::dataset
