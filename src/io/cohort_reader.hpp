#pragma once

#include "io/formats/registry.hpp"
#include "manyview/read.hpp"

namespace manyview::io {

/// Some rows of a request's views, which are all text tables.
struct TextPart {
  std::vector<CellGrid> grids;  ///< One for each view, or none to have the files read.
  std::size_t first_row = 0;
  bool is_last = false;
};

/// Takes the part's grids in place of the files.
[[nodiscard]] Cohort read_cohort(const Request& request, const Run& run, TextPart& part);

}  // namespace manyview::io
