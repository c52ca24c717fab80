#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/messages.hpp"
#include "dataset/column_sample.hpp"
#include "manyview/view.hpp"

namespace manyview::dataset {

struct CheckedColumns {
  std::vector<Diagnostic> problems;
  Rows identifiers;  ///< The columns that only number, name or date the rows.
};

/// Says what in a view may not be the measurement that a model would take it for: an identifier, a
/// clock, a spread lost in 32 bits, and zeros for missing values.
/// `where` starts each message.
[[nodiscard]] CheckedColumns check_columns(const View& view, const ColumnSample& sample,
                                           const std::string& where);

/// Names some columns that have this `fault`, with the advice to leave them out.
[[nodiscard]] Diagnostic of_columns(const View& view, const Rows& columns, const std::string& where,
                                    std::string_view fault);

/// The same matrix, with these columns missing in every row.
[[nodiscard]] Matrix without_columns(const Matrix& values, const Rows& columns);

/// Most such problems are warnings, but zeros may well be real, and identifiers are dealt with.
[[nodiscard]] inline Severity severity_of(const Diagnostic& diagnostic) {
  return diagnostic.cause == Cause::zeros_may_be_missing || diagnostic.cause == Cause::identifiers
             ? Severity::note
             : Severity::warning;
}

}  // namespace manyview::dataset
