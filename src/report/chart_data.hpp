#pragma once

#include "manyview/report.hpp"

namespace manyview::report {

/// For `Figure::data`. An interval is one row, with its `lower` and `upper` end. Where the vertical
/// axis names its lines, so does a `label`.
[[nodiscard]] Result data_of(const charts::Plot& plot);
[[nodiscard]] Result data_of(const charts::Grid& grid);

}  // namespace manyview::report
