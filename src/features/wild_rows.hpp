#pragma once

#include <span>

#include "features/features.hpp"

namespace manyview::features {

struct WildRows {
  Rows rows;        ///< In the order given.
  float limit = 0;  ///< The length that a scaled row is wild beyond; 0 when none can be told.
};

/// The rows of a dense view that lie several times as far out as the rest, and have no group of
/// their kind: a sample left on another scale, say. A rare class is not wild.
[[nodiscard]] WildRows find_wild_rows(const Features& view, const dataset::CheckedTables& tables,
                                      std::span<const std::size_t> rows);

}  // namespace manyview::features
