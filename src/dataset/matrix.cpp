#include "manyview/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "platform/processor.hpp"

namespace manyview {

// One of the three groups is in use.
struct Matrix::Storage {
  std::span<const float> dense{};
  std::shared_ptr<const void> owner{};

  std::vector<std::size_t> row_starts{};
  std::vector<std::uint32_t> columns{};
  std::vector<float> entries{};

  RowReader reader{};
};

namespace {

bool any_number(std::span<const float> values) {
  return std::ranges::any_of(values, [](float x) { return !std::isnan(x); });
}

}  // namespace

Matrix::Matrix(std::size_t rows, std::size_t cols, Storage storage)
    : rows_(rows), cols_(cols), storage_(std::make_shared<const Storage>(std::move(storage))) {
  if (rows > limits::rows || cols > limits::columns) {
    refuse("a matrix of {} rows and {} columns is past the limit of {} rows and {} columns", rows,
           cols, limits::rows, limits::columns);
  }
}

Matrix::Matrix(std::size_t rows, std::size_t cols, std::vector<float> values) {
  const auto owned = std::make_shared<const std::vector<float>>(std::move(values));
  *this = borrow(rows, cols, *owned, owned);
}

Matrix Matrix::borrow(std::size_t rows, std::size_t cols, std::span<const float> values,
                      std::shared_ptr<const void> owner) {
  if (values.size() != rows * cols) {
    refuse("{} values do not fill a matrix of {} rows and {} columns", values.size(), rows, cols);
  }
  return {rows, cols, Storage{.dense = values, .owner = std::move(owner)}};
}

Matrix Matrix::sparse(std::size_t cols, std::vector<std::size_t> row_starts,
                      std::vector<std::uint32_t> columns, std::vector<float> values) {
  if (row_starts.empty() || row_starts.front() != 0 || row_starts.back() != values.size() ||
      columns.size() != values.size() || !std::ranges::is_sorted(row_starts)) {
    refuse("a sparse matrix's row starts must rise from 0 to its {} entries", values.size());
  }
  const std::size_t rows = row_starts.size() - 1;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t at = row_starts[row]; at < row_starts[row + 1]; ++at) {
      if (columns[at] >= cols || (at > row_starts[row] && columns[at] <= columns[at - 1])) {
        refuse("row {} of a sparse matrix: columns must ascend and stay below {}", row + 1, cols);
      }
    }
  }
  return {rows, cols,
          Storage{.row_starts = std::move(row_starts),
                  .columns = std::move(columns),
                  .entries = std::move(values)}};
}

Matrix Matrix::generate(std::size_t rows, std::size_t cols, RowReader reader) {
  if (!reader) refuse("a generated matrix needs a function that reads its rows");
  return {rows, cols, Storage{.reader = std::move(reader)}};
}

bool Matrix::is_sparse() const { return storage_ && !storage_->row_starts.empty(); }

std::size_t Matrix::stored_row(std::size_t row) const {
  if (row >= rows_) refuse("a matrix of {} rows has no row at index {}", rows_, row);
  return selection_ ? (*selection_)[row] : row;
}

void Matrix::prefetch(std::size_t row) const {
  constexpr std::size_t line = 16;
  constexpr std::size_t most = 16 * line;  // the processor follows a longer row by itself
  const std::size_t stored = row < rows_ ? stored_row(row) : absent;
  if (stored == absent || storage_->dense.empty()) return;
  const float* first = storage_->dense.data() + stored * cols_;
  const std::size_t count = std::min(cols_, most);
  for (std::size_t i = 0; i < count; i += line) platform::prefetch(first + i);
  platform::prefetch(first + count - 1);
}

bool Matrix::has_row(std::size_t row) const {
  if (stored_row(row) == absent) return false;
  if (is_sparse()) {
    const std::span<const float> entries = sparse_row(row).values;
    return entries.size() < cols_ || any_number(entries);
  }
  if (!storage_->reader) return any_number(this->row(row));
  std::vector<float> values(cols_);
  read_row(row, values);
  return any_number(values);
}

void Matrix::read_row(std::size_t row, std::span<float> out) const {
  if (out.size() < cols_) refuse("a row of {} values does not fit in {}", cols_, out.size());
  out = out.first(cols_);
  const std::size_t stored = stored_row(row);
  if (stored == absent) {
    std::ranges::fill(out, std::numeric_limits<float>::quiet_NaN());
  } else if (is_sparse()) {
    std::ranges::fill(out, 0.0F);
    const auto [columns, values] = sparse_row(row);
    for (std::size_t i = 0; i < columns.size(); ++i) out[columns[i]] = values[i];
  } else if (storage_->reader) {
    storage_->reader(stored, out);
  } else {
    std::copy_n(storage_->dense.data() + stored * cols_, cols_, out.data());
  }
}

Matrix::SparseRow Matrix::sparse_row(std::size_t row) const {
  if (!is_sparse()) refuse("this matrix is not sparse; use read_row");
  const std::size_t stored = stored_row(row);
  if (stored == absent) return {};
  const std::size_t start = storage_->row_starts[stored];
  const std::size_t count = storage_->row_starts[stored + 1] - start;
  return {std::span(storage_->columns).subspan(start, count),
          std::span(storage_->entries).subspan(start, count)};
}

std::span<const float> Matrix::row(std::size_t row) const {
  const std::size_t stored = stored_row(row);
  if (stored == absent || is_sparse() || storage_->reader) {
    refuse("the row at index {} is not stored densely; use read_row", row);
  }
  return storage_->dense.subspan(stored * cols_, cols_);
}

Matrix Matrix::select_rows(std::span<const std::size_t> rows) const {
  std::vector<std::size_t> selection(rows.size());
  std::ranges::transform(rows, selection.begin(),
                         [&](std::size_t row) { return row == absent ? absent : stored_row(row); });
  Matrix selected = *this;
  selected.rows_ = rows.size();
  selected.selection_ = std::make_shared<const std::vector<std::size_t>>(std::move(selection));
  return selected;
}

}  // namespace manyview
