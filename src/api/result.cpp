#include "manyview/result.hpp"

#include <cmath>

#include "dataset/columns.hpp"

namespace manyview {

Result to_result(const Matrix& values, const std::string& prefix) {
  Result table{values.rows()};
  for (std::size_t j = 0; j < values.cols(); ++j)
    table.add(prefix + std::to_string(j + 1), [&](std::size_t row) { return values.row(row)[j]; });
  return table;
}

Result to_result(const View& view, std::size_t first, std::size_t count) {
  const std::size_t width = view.values.cols();
  std::vector<float> cells(count * width);
  for (std::size_t i = 0; i < count; ++i)
    view.values.read_row(first + i, std::span(cells).subspan(i * width, width));
  Result table{count};
  for (std::size_t j = 0; j < width; ++j) {
    table.add(dataset::column_name(view.columns, j),
              [&](std::size_t i) { return cells[i * width + j]; });
    if (view.columns.empty() || view.columns[j].levels.empty()) continue;
    Result::Categories levels{view.columns[j].levels};
    for (const float code : std::get<std::vector<float>>(table.columns.back().cells))
      levels.codes.push_back(std::isnan(code) ? -1 : static_cast<int>(code));
    table.columns.back().cells = std::move(levels);
  }
  return table;
}

}  // namespace manyview
