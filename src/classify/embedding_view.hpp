#pragma once

#include <optional>

#include "classify/problem.hpp"
#include "embed/model.hpp"

namespace manyview::classify {

/// When many rows have no label, learns Z from all rows and appends it to the problem's tables,
/// after the views.
[[nodiscard]] std::optional<embed::Model> add_embedding_view(Problem& problem, const Run& run);

}  // namespace manyview::classify
