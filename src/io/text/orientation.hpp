#pragma once

#include "io/text/keys.hpp"

namespace manyview::io {

/// Transposes the tables that have their samples in columns, and warns where that is in doubt.
void orient(TableSet& tables, const Run& run);

}  // namespace manyview::io
