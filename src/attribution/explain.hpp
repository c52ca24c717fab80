#pragma once

#include "attribution/associations.hpp"
#include "supervised/model.hpp"

namespace manyview::attribution {

/// The public `explain` of a supervised model. `labels` may be empty.
[[nodiscard]] Explanation explain(const supervised::Model& model, const Views& views,
                                  const Labels& labels, const ExplainOptions& options,
                                  const Run& run, const Associations* tests = nullptr);

}  // namespace manyview::attribution
