#pragma once

#include <string>
#include <utility>

#include "manyview/error.hpp"
#include "manyview/run.hpp"

namespace manyview {

/// What is wrong with the data, where the way to fix it differs between front ends.
enum class Cause {
  other,
  // The layout of a table
  unclear_header,
  numeric_header,
  header_without_rows,
  unclear_comma,
  unclear_decimal_mark,
  wrong_row_width,
  skipped_data,
  unclear_orientation,
  long_table,  ///< The value is the three columns.
  repeated_long_cell,
  // Its IDs
  unknown_id_column,
  ids_in_later_column,  ///< The subject is the column.
  integers_may_be_ids,  ///< The subject is the column.
  missing_id,
  all_ids_missing,
  no_shared_id,
  /// The value is a pattern that makes them meet, and the subject an ID of another kind, if any.
  ids_within_ids,
  unlike_samples,  ///< The value is their columns, or nothing.
  unmatched_order,
  unequal_row_counts,
  // Its columns
  unnamed_column,
  unknown_categorical_column,
  no_column_kept,
  /// The value is the texts, and the subject the column, when it could be read as categories.
  text_among_numbers,
  text_in_first_row,  ///< The same, and the row may be part of the header.
  formatted_number,   ///< The same, for a cell such as "1,200" or "5%".
  many_texts,         ///< The subject is the same, and the value is the file's column.
  many_categories,    ///< The subject is the column.
  bookkeeping,        ///< The value is the columns.
  identifiers,
  zeros_may_be_missing,
  // Labels
  no_labels,
  label_column_without_labels,
  several_label_columns,    ///< The subject is the file.
  several_label_variables,  ///< The subject is the file.
  measurement_as_classes,
  unclear_status,
};

struct Diagnostic {
  Cause cause = Cause::other;
  std::string text{};     ///< What is wrong, and where.
  std::string remedy{};   ///< How to fix it, in words that name no flag or argument.
  std::string subject{};  ///< A name that a front end's remedy may need.
  std::string value{};    ///< What to give an option, with commas in a list.
  std::string view{};     ///< The table's name in options, if the problem is of one table.
};

/// The problem, then how to fix it. `remedies` may be null.
[[nodiscard]] std::string to_message(const Diagnostic& diagnostic, Remedies remedies);

/// Refused data, with the cause. `what` gives the general remedy.
class DataError : public InputError {
 public:
  explicit DataError(Diagnostic diagnostic)
      : InputError(to_message(diagnostic, nullptr)), diagnostic_(std::move(diagnostic)) {}

  [[nodiscard]] const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

/// The tables are sound, so each can be described alone, but they make no data set together.
class Mismatch : public DataError {
 public:
  using DataError::DataError;
};

}  // namespace manyview
