#pragma once

#include <span>
#include <string>

#include "io/table.hpp"
#include "manyview/view.hpp"

namespace manyview::io {

/// The model's view that a table stands for: by its name, else by its columns. May be null.
[[nodiscard]] const ViewSchema* find_schema(const Table& table, const std::string& name,
                                            std::span<const ViewSchema> model);

/// Moves a table's values into a view, with its text columns as categories. `schema`, when there
/// is one, says which columns count and which are categorical. `left_out` are not features.
[[nodiscard]] View to_view(Table& table, const std::string& name, const ViewSchema* schema,
                           const Names& left_out, const Run& run);

}  // namespace manyview::io
