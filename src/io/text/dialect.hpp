#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "io/text/records.hpp"
#include "manyview/read.hpp"

namespace manyview::io {

/// The first records of a file that hold anything, from which its layout is worked out.
using Head = std::vector<Record>;

/// Reads on until the file holds the first rows of its table. Where a pipe has paused, one row is
/// enough, if it is of numbers alone or below one of a model's `columns`.
void read_head(TextFile& file, const Names& columns);

/// Splits the text that `file` holds now, and consumes none of it.
[[nodiscard]] Head split_head(const TextFile& file, char separator, std::size_t first_line);

/// The number of cells that most records have.
[[nodiscard]] std::size_t usual_width(const Head& head);

[[nodiscard]] char find_separator(const TextFile& file);

/// The decimal mark of these rows. Refuses them if it may as well be a thousands separator.
[[nodiscard]] char find_decimal(std::span<const Record> rows, char separator,
                                const std::string& file);

}  // namespace manyview::io
