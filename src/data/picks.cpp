#include "data/picks.hpp"

#include <cmath>

namespace manyview::data {

Picks all_picks(const ViewSchema& schema) {
  Picks picks;
  for (std::uint32_t column = 0; column < schema.width; ++column) {
    const std::size_t levels = schema.columns.empty() ? 0 : schema.columns[column].levels.size();
    if (levels == 0) picks.push_back({column, Pick::numeric});
    for (std::size_t level = 0; level < levels; ++level) {
      picks.push_back({column, static_cast<int>(level)});
    }
  }
  return picks;
}

void read_picks(const Matrix& values, std::size_t row, const Picks& picks, float* out) {
  thread_local std::vector<float> cells;
  if (cells.size() < values.cols()) cells.resize(values.cols());
  values.read_row(row, cells);
  for (const auto [column, level] : picks) {
    const float x = cells[column];
    const bool as_it_is = level == Pick::numeric || std::isnan(x);
    *out++ = as_it_is ? x : static_cast<float>(x == static_cast<float>(level));
  }
}

}  // namespace manyview::data
