#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

#include "io/text/records.hpp"

namespace manyview::io {

/// How the lines below a header are split.
struct BodyLayout {
  char separator = ',';
  std::size_t width = 0;
  bool has_header = false;
  bool marks_are_data = false;  ///< Most rows start with '#' or '!', so these are no comments.
};

/// Takes at least `width` cells, and the line where they start.
using UseRow = std::function<void(std::span<const std::string_view> cells, std::size_t line)>;

/// Reads rows until `has_enough`, and returns false at the end of the file.
using ReadBody = std::function<bool(const std::function<bool()>& has_enough)>;

/// Passes on each row after `record`, without comments and empty lines. Refuses other widths.
[[nodiscard]] ReadBody open_body(TextFile& file, Record& record, const BodyLayout& layout,
                                 UseRow use, const Run& run);

}  // namespace manyview::io
