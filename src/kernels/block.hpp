#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <vector>

namespace manyview::kernels {

/// Floats in a cache line, and in the widest vector. Rows are padded to whole lines, so that no
/// kernel needs a loop for the remainder.
inline constexpr std::size_t line = 16;

constexpr std::size_t padded(std::size_t count) { return (count + line - 1) / line * line; }

/// A window on rows of floats. Kernels may read and write each row up to `padded(cols)`.
template <class Float>
struct BasicBlock {
  Float* data = nullptr;
  std::size_t rows = 0;
  std::size_t cols = 0;
  std::size_t stride = 0;

  Float* operator[](std::size_t index) const { return data + index * stride; }
  [[nodiscard]] std::span<Float> row(std::size_t index) const { return {(*this)[index], cols}; }

  [[nodiscard]] BasicBlock row_slice(std::size_t first, std::size_t count) const {
    return {(*this)[first], count, cols, stride};
  }
  [[nodiscard]] BasicBlock top(std::size_t count) const { return row_slice(0, count); }

  /// `first` is a multiple of `line`.
  [[nodiscard]] BasicBlock col_slice(std::size_t first, std::size_t count) const {
    return {data + first, rows, count, stride};
  }

  operator BasicBlock<const float>() const { return {data, rows, cols, stride}; }
};

using Block = BasicBlock<float>;
using ConstBlock = BasicBlock<const float>;

/// Compressed sparse rows.
struct SparseBlock {
  std::span<const std::size_t> starts;
  const std::uint32_t* columns;
  const float* values;
};

/// Owns a block, zeroed and aligned to cache lines.
class Buffer {
 public:
  Buffer() = default;

  // An odd number of lines a row spreads a column over all of the cache's sets.
  Buffer(std::size_t rows, std::size_t cols)
      : rows_(rows),
        cols_(cols),
        stride_((padded(cols) / line | 1) * line),
        values_(rows * stride_) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }

  [[nodiscard]] Block all() { return {values_.data(), rows_, cols_, stride_}; }
  [[nodiscard]] ConstBlock all() const { return {values_.data(), rows_, cols_, stride_}; }
  operator Block() { return all(); }
  operator ConstBlock() const { return all(); }

  float* operator[](std::size_t index) { return all()[index]; }
  const float* operator[](std::size_t index) const { return all()[index]; }
  [[nodiscard]] std::span<float> row(std::size_t index) { return all().row(index); }
  [[nodiscard]] std::span<const float> row(std::size_t index) const { return all().row(index); }
  [[nodiscard]] Block top(std::size_t count) { return all().top(count); }
  [[nodiscard]] ConstBlock top(std::size_t count) const { return all().top(count); }

  /// Working space of this shape, with unspecified values. Allocates only to grow.
  Block scratch(std::size_t rows, std::size_t cols) {
    if (rows > rows_ || cols > cols_) {
      *this = Buffer(rows > rows_ ? rows : rows_, cols > cols_ ? cols : cols_);
    }
    return top(rows).col_slice(0, cols);
  }

 private:
  template <class T>
  struct LineAllocator {
    using value_type = T;
    static constexpr std::align_val_t alignment{line * sizeof(float)};
    T* allocate(std::size_t n) { return static_cast<T*>(::operator new(n * sizeof(T), alignment)); }
    void deallocate(T* pointer, std::size_t) { ::operator delete(pointer, alignment); }
    bool operator==(const LineAllocator&) const = default;
  };

  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
  std::size_t stride_ = 0;
  std::vector<float, LineAllocator<float>> values_;
};

}  // namespace manyview::kernels

namespace manyview {
using kernels::Block;
using kernels::Buffer;
using kernels::ConstBlock;
}  // namespace manyview
