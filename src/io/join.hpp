#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "io/table.hpp"
#include "io/texts.hpp"

namespace manyview::io {

/// The rows of one view, or of the labels or groups.
struct Part {
  std::string file{};
  std::size_t rows = 0;
  const Table* table = nullptr;  ///< Null unless it is a table.

  [[nodiscard]] bool has_ids() const { return table != nullptr && table->has_ids; }
};

struct Join {
  std::size_t samples = 0;
  Texts ids{};  ///< Empty when no part has IDs.
  /// For each part, its row for each sample or `Matrix::absent`; empty when they are in order.
  std::vector<std::vector<std::size_t>> rows{};
};

/// Matches rows by ID, keeping every sample of the first `view_count` parts, or else by position.
[[nodiscard]] Join join(std::span<const Part> parts, std::size_t view_count, bool training,
                        const Run& run);

}  // namespace manyview::io
