#include "dataset/column_sample.hpp"

namespace manyview::dataset {

ColumnSample::ColumnSample(const Matrix& values) {
  constexpr std::size_t most_cells = 2'000'000, most_rows = 2'000;
  const std::size_t count = std::min({values.rows(), most_rows, most_cells / values.cols()});
  if (values.is_sparse() || count < fewest_rows) return;
  // One row of each stretch, at a varying place, since classes often take turns.
  for (std::size_t i = 0, all = values.rows(); i < count; ++i) {
    const std::size_t row = i * all / count + (i * 2'654'435'761U >> 16) % (all / count);
    if (values.has_row(row)) rows.push_back(row);
  }
  width = values.cols();
  cells_.resize(rows.size() * width);
  std::vector<float> own(width);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    values.read_row(rows[i], own);
    for (std::size_t j = 0; j < width; ++j) cells_[j * rows.size() + i] = own[j];
  }
}

}  // namespace manyview::dataset
