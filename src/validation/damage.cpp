#include "validation/damage.hpp"

#include <cmath>

namespace manyview::validation {

Rows present_rows(const Matrix& values) {
  Rows rows = row_range(0, values.rows());
  std::erase_if(rows, [&](std::size_t row) { return !values.has_row(row); });
  return rows;
}

Views keep_views(Views views, std::size_t begin, std::size_t end) {
  for (std::size_t view = 0; view < views.size(); ++view) {
    if (view < begin || view >= end) views[view].values = missing(views[view].values);
  }
  return views;
}

Matrix missing(const Matrix& values) {
  return values.select_rows(Rows(values.rows(), Matrix::absent));
}

Matrix swapped(const Matrix& values, Random random) {
  Rows ring = present_rows(values);
  random.shuffle(ring);
  Rows sources(values.rows(), Matrix::absent);
  for (std::size_t at = 0; at < ring.size(); ++at) sources[ring[at]] = ring[(at + 1) % ring.size()];
  return values.select_rows(sources);
}

Noise::Noise(const View& view) : columns_(view.values.cols()) {
  std::vector<float> normals(columns_.size() + starts);
  Random random(0);
  for (float& normal : normals) normal = random.normal();
  normals_ = std::make_shared<const std::vector<float>>(std::move(normals));
  struct Moments {
    double count = 0, mean = 0, squares = 0;
  };
  std::vector<Moments> moments(columns_.size());
  std::vector<float> cells(columns_.size());
  for (const std::size_t row : sample_rows(present_rows(view.values), 2000, Random(0))) {
    view.values.read_row(row, cells);
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (std::isnan(cells[column])) continue;
      auto& [count, mean, squares] = moments[column];
      const double step = cells[column] - mean;
      mean += step / ++count;
      squares += step * (cells[column] - mean);
    }
  }
  for (std::size_t column = 0; const auto& [count, mean, squares] : moments) {
    if (count > 0) columns_[column].deviation = static_cast<float>(std::sqrt(squares / count));
    if (column < view.columns.size()) columns_[column].levels = view.columns[column].levels.size();
    ++column;
  }
}

Matrix Noise::added_to(const Matrix& values, float size, Random random) const {
  const auto read = [=, columns = columns_, normals = normals_](std::size_t row,
                                                                std::span<float> cells) {
    values.read_row(row, cells);
    Random stream = random.fork(row);
    const float* normal = normals->data() + stream.below(starts);
    for (std::size_t column = 0; const auto& [deviation, levels] : columns) {
      float& cell = cells[column++];
      if (levels == 0) {
        cell += size * deviation * *normal++;
      } else if (!std::isnan(cell) && stream.uniform() * (1 + size) < size) {
        cell = static_cast<float>(stream.below(levels));
      }
    }
  };
  return Matrix::generate(values.rows(), values.cols(), read);
}

}  // namespace manyview::validation
