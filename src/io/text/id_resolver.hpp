#pragma once

#include <span>

#include "io/text/keys.hpp"
#include "manyview/view.hpp"

namespace manyview::io {

/// Decides, for tables that are read together, which lie on their side and which have IDs.
void resolve_ids(TableSet tables, std::span<const ViewSchema> model, const Run& run);

}  // namespace manyview::io
