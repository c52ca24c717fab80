#pragma once

#include <string_view>

#include "base/spelling.hpp"
#include "dataset/cells.hpp"

namespace manyview::io {

using dataset::is_missing;
using dataset::missing_value;
using dataset::overflows;
using dataset::parse_number;

/// Neither missing nor a number, with either decimal mark or beyond an assay's limit.
[[nodiscard]] bool is_word(std::string_view cell);

/// "<LOD", "<0.1" or ">1000".
[[nodiscard]] bool is_censored(std::string_view cell, char decimal);

[[nodiscard]] bool is_digits(std::string_view cell);
[[nodiscard]] bool has_digit(std::string_view cell);

/// A number with a currency, a percent sign or separators between its thousands.
[[nodiscard]] bool is_formatted_number(std::string_view cell);

/// Empty, or a usual header of an ID column.
[[nodiscard]] bool is_id_name(std::string_view name);

/// The same, but not empty.
[[nodiscard]] inline bool is_usual_id_name(std::string_view name) {
  return !name.empty() && is_id_name(name);
}

/// It starts as the names of genes, probes and their like do in databases.
[[nodiscard]] bool is_accession(std::string_view name);
/// A usual header of a column of features, such as "Hugo_Symbol".
[[nodiscard]] bool names_features(std::string_view name);

/// A usual header of a column that describes features, such as "Length", or that qualifies a
/// sample's values, such as "S1 Detection Pval".
[[nodiscard]] bool is_annotation_name(std::string_view name);

}  // namespace manyview::io
