#include "features/encoding.hpp"

#include <algorithm>
#include <cmath>

#include "platform/per_thread.hpp"

namespace manyview::features {

ColumnEncoding encode_columns(const ViewSchema& schema) {
  ColumnEncoding encoding;
  for (std::uint32_t column = 0; column < schema.width; ++column) {
    const std::size_t levels = schema.columns.empty() ? 0 : schema.columns[column].levels.size();
    if (levels == 0) encoding.push_back({column, EncodedColumn::numeric});
    const std::size_t before = encoding.size();
    for (std::size_t level = 0; level < levels; ++level) {
      if (!schema.columns[column].levels[level].empty())
        encoding.push_back({column, static_cast<int>(level)});
    }
    if (levels > 0 && encoding.size() == before)
      encoding.push_back({column, static_cast<int>(levels)});
  }
  return encoding;
}

void read_encoded(const Matrix& values, std::size_t row, const ColumnEncoding& encoding,
                  float* out) {
  const auto encode = [&](const auto& value_of) {
    for (const auto [column, level] : encoding) {
      const float x = value_of(column);
      const bool as_it_is = level == EncodedColumn::numeric || std::isnan(x);
      *out++ = as_it_is ? x : static_cast<float>(x == static_cast<float>(level));
    }
  };
  // A few columns of a very wide row are quicker to look up than the row is to fill in.
  if (values.is_sparse() && values.cols() > 100 * encoding.size() && values.has_row(row)) {
    const Matrix::SparseRow stored = values.sparse_row(row);
    return encode([&](std::uint32_t column) {
      const auto at = std::ranges::lower_bound(stored.columns, column);
      return at != stored.columns.end() && *at == column
                 ? stored.values[at - stored.columns.begin()]
                 : 0;
    });
  }
  thread_local auto& cells = platform::per_thread<std::vector<float>>();
  if (cells.size() < values.cols()) cells.resize(values.cols());
  values.read_row(row, cells);
  encode([&](std::uint32_t column) { return cells[column]; });
}

}  // namespace manyview::features
