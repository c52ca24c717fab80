#pragma once

#include <span>

#include "io/table.hpp"
#include "manyview/view.hpp"

namespace manyview::io {

/// Decides, for tables that are read together, which lie on their side and which have IDs.
/// The first `view_count` are views, and the rest are labels or groups.
void settle_ids(std::span<Table> tables, std::size_t view_count, std::span<const ViewSchema> model,
                const Run& run);

}  // namespace manyview::io
