#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/messages.hpp"
#include "manyview/view.hpp"

namespace manyview::dataset {

/// Says what in a view may not be the measurement that a model would take it for: a copy of the
/// labels, a counter or a clock, a spread lost in 32 bits, zeros for missing values, and one level
/// in two spellings. `labels` may be empty, and `where` starts each message.
[[nodiscard]] std::vector<Diagnostic> check_columns(const View& view, const Labels& labels,
                                                    const std::string& where);

/// Most such problems are warnings, but zeros may well be real.
[[nodiscard]] inline Severity severity_of(const Diagnostic& diagnostic) {
  return diagnostic.cause == Cause::zeros_may_be_missing ? Severity::note : Severity::warning;
}

}  // namespace manyview::dataset
