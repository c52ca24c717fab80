#include "io/formats/hdf5/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/huge_pages.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/monitor.hpp"

namespace manyview::io::hdf5 {
namespace {

template <class T>
std::span<T> grow(std::vector<T>& values, std::size_t count) {
  values.resize(values.size() + count);
  return std::span(values).last(count);
}

/// The first position that fails `is_good`, or the size. The first loop has no exit, so that it
/// is vectorised.
template <class T>
std::size_t first_bad(std::span<T> values, const auto& is_good) {
  unsigned bad = 0;
  for (const T value : values) bad |= is_good(value) ? 0U : 1U;
  return bad == 0 ? values.size() : std::ranges::find_if_not(values, is_good) - values.begin();
}

constexpr auto is_not_infinite = [](float x) {
  return !(std::abs(x) > std::numeric_limits<float>::max());
};

template <class T>
Array read_as(const Node& node, char kind) {
  const auto values = std::make_shared<const std::vector<T>>(node.numbers<T>());
  return {.rows = values->size(),
          .cols = 1,
          .bytes = {{reinterpret_cast<const char*>(values->data()), values->size() * sizeof(T)},
                    values},
          .element = {kind, sizeof(T)}};
}

class SparseReader {
 public:
  SparseReader(const Node& group, std::size_t rows, std::size_t cols, Compressed compressed,
               const Run& run)
      : group_(group),
        data_(group.at("data")),
        indices_(group.at("indices")),
        rows_(rows),
        cols_(cols),
        by_row_(compressed == Compressed::rows),
        monitor_(run, "reading " + group.where(), 2 * static_cast<double>(data_.size())) {}

  Matrix read() && {
    read_starts();
    require_memory(8.0 * static_cast<double>(count() + rows_), "reading " + group_.where());
    columns_ = with_room_for<std::uint32_t>(count());
    values_ = with_room_for<float>(count());
    by_row_ ? read_rows() : read_columns();
    if (!columns_ascend()) sort_rows();
    require_finite();
    return Matrix::sparse(cols_, std::move(starts_), std::move(columns_), std::move(values_));
  }

 private:
  [[nodiscard]] std::size_t count() const { return starts_.back(); }

  [[noreturn]] void refuse_part(std::string_view name) const {
    refuse("{} is a sparse matrix of {} by {} whose '{}' is wrong; save it again", group_.where(),
           rows_, cols_, name);
  }

  void read_starts() {
    const Node indptr = group_.at("indptr");
    if (indptr.size() != (by_row_ ? rows_ : cols_) + 1) refuse_part("indptr");
    starts_ = indptr.numbers<std::size_t>();
    if (starts_[0] != 0 || !std::ranges::is_sorted(starts_)) refuse_part("indptr");
    if (data_.shape() != std::vector{count()}) refuse_part("data");
    if (indices_.shape() != data_.shape()) refuse_part("indices");
    data_.require_readable(sizeof(float));
    indices_.require_readable(sizeof(std::uint32_t));
  }

  /// Calls `use(first, length)` for blocks of the entries.
  void for_blocks(const Node& array, const auto& use) {
    const std::size_t step = array.block_length();
    for (std::size_t first = 0; first < count(); first += step) {
      const std::size_t length = std::min(step, count() - first);
      use(first, length);
      monitor_.advance(static_cast<double>(length));
    }
  }

  // Read as signed, since the library would turn a negative index into 0.
  void read_indices(std::size_t first, std::span<std::uint32_t> out) const {
    indices_.read(first, std::span(reinterpret_cast<std::int32_t*>(out.data()), out.size()));
    const auto end = static_cast<std::uint32_t>(by_row_ ? cols_ : rows_);
    if (first_bad(out, [end](std::uint32_t i) { return i < end; }) < out.size()) {
      refuse_part("indices");
    }
  }

  void read_values(std::size_t first, std::span<float> out) {
    data_.read(first, out);
    may_be_infinite_ |= first_bad(out, is_not_infinite) < out.size();
  }

  void read_rows() {
    for_blocks(indices_, [&](auto first, auto n) { read_indices(first, grow(columns_, n)); });
    for_blocks(data_, [&](auto first, auto n) { read_values(first, grow(values_, n)); });
  }

  // One pass counts each row's entries and a second puts them in place, so that the matrix is
  // never held twice.
  void read_columns() {
    std::vector<std::uint32_t> rows;
    std::vector<float> values;
    std::vector<std::size_t> row_starts(rows_ + 1);
    for_blocks(indices_, [&](std::size_t first, std::size_t length) {
      rows.resize(length);
      read_indices(first, rows);
      for (const std::uint32_t row : rows) ++row_starts[row + 1];
    });
    std::partial_sum(row_starts.begin(), row_starts.end(), row_starts.begin());
    std::vector<std::size_t> next = row_starts;
    columns_.resize(count());
    values_.resize(count());
    std::uint32_t column = 0;
    for_blocks(data_, [&](std::size_t first, std::size_t length) {
      rows.resize(length);
      values.resize(length);
      read_indices(first, rows);
      read_values(first, values);
      for (std::size_t i = 0; i < length; ++i) {
        while (first + i >= starts_[column + 1]) ++column;
        const std::size_t at = next[rows[i]]++;
        if (at >= count()) group_.refuse_damaged();  // the file changed between the passes
        columns_[at] = column;
        values_[at] = values[i];
      }
    });
    starts_ = std::move(row_starts);
  }

  [[nodiscard]] bool columns_ascend() const {
    unsigned falls = 0;
    for (std::size_t row = 0; row < rows_ && falls == 0; ++row) {
      for (std::size_t at = starts_[row] + 1; at < starts_[row + 1]; ++at) {
        falls |= columns_[at] <= columns_[at - 1] ? 1U : 0U;
      }
    }
    return falls == 0;
  }

  void sort_rows() {
    std::vector<Entry> entries;
    std::size_t kept = 0;
    for (std::size_t row = 0; row < rows_; ++row) {
      entries.clear();
      for (std::size_t at = starts_[row]; at < starts_[row + 1]; ++at) {
        entries.push_back({.column = columns_[at], .value = values_[at]});
      }
      std::ranges::stable_sort(entries, {}, &Entry::column);
      starts_[row] = kept;
      for (const Entry& entry : entries) {
        if (kept > starts_[row] && columns_[kept - 1] == entry.column) {
          values_[kept - 1] += entry.value;
          may_be_infinite_ = true;
        } else {
          columns_[kept] = entry.column;
          values_[kept++] = entry.value;
        }
      }
      monitor_.advance(0);
    }
    starts_.back() = kept;
    columns_.resize(kept);
    values_.resize(kept);
  }

  void require_finite() const {
    if (!may_be_infinite_) return;
    const std::size_t at = first_bad(std::span(values_), is_not_infinite);
    if (at == values_.size()) return;
    const auto row = std::ranges::upper_bound(starts_, at) - starts_.begin() - 1;
    refuse_infinite(group_.where(), static_cast<double>(row), columns_[at], values_[at]);
  }

  const Node& group_;
  Node data_;
  Node indices_;
  std::size_t rows_;
  std::size_t cols_;
  bool by_row_;
  Monitor monitor_;
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> columns_;
  std::vector<float> values_;
  bool may_be_infinite_ = false;
};

}  // namespace

Array read_column(const Node& node) {
  if (node.kind() == Node::Kind::real) {
    return node.value_bytes() <= 4 ? read_as<float>(node, 'f') : read_as<double>(node, 'f');
  }
  const bool is_narrow = node.kind() == Node::Kind::integer && node.value_bytes() < 4;
  if (is_narrow) return read_as<std::int32_t>(node, 'i');
  return node.is_signed() ? read_as<std::int64_t>(node, 'i') : read_as<std::uint64_t>(node, 'u');
}

Matrix read_dense(const Node& array, const Run& run) {
  const std::vector<std::size_t>& shape = array.shape();
  if (!array.has_numbers() || shape.empty() || shape.size() > 2) {
    refuse("{} is not a matrix of numbers, so it cannot be a view", array.where());
  }
  const std::size_t rows = shape[0];
  const std::size_t cols = shape.size() == 2 ? shape[1] : 1;
  require_view_shape(array.where(), rows, cols);
  array.require_readable(sizeof(float));
  std::vector<float> values = with_room_for<float>(rows * cols);
  Monitor monitor(run, "reading " + array.where(), static_cast<double>(rows));
  const std::size_t step = array.block_length();
  for (std::size_t first = 0; first < rows; first += step) {
    const std::size_t length = std::min(step, rows - first);
    const std::span block = grow(values, length * cols);
    array.read(first, block);
    if (const std::size_t bad = first_bad(block, is_not_infinite); bad < block.size()) {
      const std::size_t row = first + bad / cols;
      refuse_infinite(array.where(), row, bad % cols, block[bad]);
    }
    monitor.advance(static_cast<double>(length));
  }
  return {rows, cols, std::move(values)};
}

Matrix read_sparse(const Node& group, std::size_t rows, std::size_t cols, Compressed compressed,
                   const Run& run) {
  require_view_shape(group.where(), rows, cols);
  return SparseReader(group, rows, cols, compressed, run).read();
}

}  // namespace manyview::io::hdf5
