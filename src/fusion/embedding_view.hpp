#pragma once

#include <optional>

#include "cmib/model.hpp"
#include "experts/problem.hpp"

namespace manyview::fusion {

/// When many rows have no label, learns Z from all rows and appends it to the problem's tables,
/// after the views.
[[nodiscard]] std::optional<cmib::Model> add_embedding_view(experts::Problem& problem,
                                                            const Run& run);

}  // namespace manyview::fusion
