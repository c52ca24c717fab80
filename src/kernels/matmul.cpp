#include "kernels/matmul.hpp"

#include <algorithm>
#include <type_traits>

// clang-format off
#include "kernels/dispatch.hpp"
#define HWY_TARGET_INCLUDE "kernels/matmul.cpp"
#include <hwy/foreach_target.h>
#include "kernels/vector-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace manyview::kernels::HWY_NAMESPACE {

// The accumulators of a tile fill the registers: 24 of AVX-512's 32, 12 of AVX2's 16.
constexpr std::size_t tile_rows = 6;
constexpr std::size_t tile_vectors = lanes == line ? 4 : 2;
// A lone row or vector needs this many independent sums to hide the latency of a multiply-add.
constexpr std::size_t least_sums = 8;
// A strip of the right factor this deep stays in the first-level cache.
constexpr std::size_t strip_depth = lanes == line ? 128 : 256;
constexpr std::size_t wide_strip = 64;

// The left factor, as stored or transposed: element (i, k) is data[i * row_step + k * depth_step].
struct Left {
  const float* data;
  std::size_t row_step;
  std::size_t depth_step;
};

// A sink says where a sum starts and what becomes of it.
struct StoreSink {
  Block out;
  Finish finish;
  bool resume;

  [[nodiscard]] HWY_INLINE Vec start(std::size_t row, std::size_t col) const {
    if (resume) return load(out[row] + col);
    return finish.bias != nullptr ? load(finish.bias + col) : zero();
  }
  HWY_INLINE void end(Vec sum, std::size_t row, std::size_t col) const {
    store(finish.relu ? hn::Max(sum, zero()) : sum, out[row] + col);
  }
};

struct AdamSink {
  Parameters weights;
  AdamStep step;

  [[nodiscard]] HWY_INLINE Vec start(std::size_t row, std::size_t col) const {
    const std::size_t at = row * weights.value.stride + col;
    hwy::Prefetch(weights.value.data + at);
    hwy::Prefetch(weights.mean.data + at);
    hwy::Prefetch(weights.square.data + at);
    return zero();
  }
  HWY_INLINE void end(Vec sum, std::size_t row, std::size_t col) const {
    adam(sum, weights, row * weights.value.stride + col, step);
  }
};

template <std::size_t Rows, std::size_t Vectors, class Sink>
HWY_NOINLINE void tile(const Left& a, const ConstBlock& b, std::size_t row, std::size_t col,
                       const Sink& shared_sink) {
  const Sink sink = shared_sink;  // a local copy, which the stores below cannot alias
  Vec sums[Rows][Vectors];
  HWY_UNROLL(8) for (std::size_t r = 0; r < Rows; ++r) {
    HWY_UNROLL(8) for (std::size_t v = 0; v < Vectors; ++v) {
      sums[r][v] = sink.start(row + r, col + v * lanes);
    }
  }
  const float* left = a.data + row * a.row_step;
  const float* right = b.data + col;
  HWY_UNROLL(2) for (std::size_t k = b.rows; k > 0; --k, left += a.depth_step, right += b.stride) {
    // A gradient reads its left factor down a column, which the CPU does not foresee.
    if constexpr (std::is_same_v<Sink, AdamSink>) {
      hwy::Prefetch(left + 8 * a.depth_step + Rows - 1);
    }
    HWY_UNROLL(8) for (std::size_t r = 0; r < Rows; ++r) {
      const Vec x = splat(left[r * a.row_step]);
      HWY_UNROLL(8) for (std::size_t v = 0; v < Vectors; ++v) {
        sums[r][v] = hn::MulAdd(x, load(right + v * lanes), sums[r][v]);
      }
    }
  }
  HWY_UNROLL(8) for (std::size_t r = 0; r < Rows; ++r) {
    HWY_UNROLL(8) for (std::size_t v = 0; v < Vectors; ++v) {
      sink.end(sums[r][v], row + r, col + v * lanes);
    }
  }
}

// Covers the columns [col, end) with the widest tiles that fit.
template <std::size_t Rows, std::size_t Vectors, class Sink>
HWY_INLINE void tiles_across(const Left& a, const ConstBlock& b, std::size_t row, std::size_t col,
                             std::size_t end, const Sink& sink) {
  for (; col + Vectors * lanes <= end; col += Vectors * lanes) {
    tile<Rows, Vectors>(a, b, row, col, sink);
  }
  if constexpr (Vectors > 1) tiles_across<Rows, Vectors / 2>(a, b, row, col, end, sink);
}

template <class Sink>
void product(const Left& a, std::size_t rows, const ConstBlock& b, std::size_t strip_width,
             const Sink& sink) {
  const std::size_t cols = (b.cols + lanes - 1) / lanes * lanes;
  for (std::size_t col = 0; col < cols; col += strip_width) {
    const std::size_t end = std::min(col + strip_width, cols);
    std::size_t row = 0;
    if (end - col == lanes) {  // a last layer of few classes
      for (; row + least_sums <= rows; row += least_sums) tile<least_sums, 1>(a, b, row, col, sink);
    }
    // 8 rows are better left as 4 + 4 than as 6 + 2.
    for (; row + tile_rows <= rows && rows - row != 8; row += tile_rows) {
      tiles_across<tile_rows, tile_vectors>(a, b, row, col, end, sink);
    }
    for (; row + 4 <= rows; row += 4) tiles_across<4, tile_vectors>(a, b, row, col, end, sink);
    for (; row + 2 <= rows; row += 2) tiles_across<2, tile_vectors>(a, b, row, col, end, sink);
    if (row < rows) tiles_across<1, least_sums>(a, b, row, col, end, sink);
  }
}

void multiply(ConstBlock a, ConstBlock b, Block out, Finish finish) {
  const std::size_t width = a.rows == 1 ? padded(b.cols) : padded(tile_vectors * lanes);
  for (std::size_t k = 0; k < a.cols; k += strip_depth) {
    const std::size_t depth = std::min(strip_depth, a.cols - k);
    const StoreSink sink{out, {finish.bias, finish.relu && k + depth == a.cols}, k > 0};
    product({a.data + k, a.stride, 1}, a.rows, b.row_slice(k, depth), width, sink);
  }
}

void multiply_transposed(ConstBlock a, ConstBlock b, Block out) {
  for (std::size_t k = 0; k < a.rows; k += strip_depth) {
    product({a[k], 1, a.stride}, a.cols, b.row_slice(k, std::min(strip_depth, a.rows - k)),
            wide_strip, StoreSink{out, {}, k > 0});
  }
}

void descend(ConstBlock input, ConstBlock delta, Parameters weights, AdamStep step) {
  product({input.data, 1, input.stride}, input.cols, delta, wide_strip, AdamSink{weights, step});
}

// Row `from` of `a` times `b`, into the sink's row `to`.
template <std::size_t Vectors, class Sink>
HWY_INLINE void sparse_row(SparseBlock a, std::size_t from, ConstBlock b, std::size_t to,
                           std::size_t col, const Sink& sink) {
  for (; col + Vectors * lanes <= padded(b.cols); col += Vectors * lanes) {
    Vec sums[Vectors];
    HWY_UNROLL(8) for (std::size_t v = 0; v < Vectors; ++v) {
      sums[v] = sink.start(to, col + v * lanes);
    }
    for (std::size_t at = a.starts[from]; at < a.starts[from + 1]; ++at) {
      HWY_UNROLL(8) for (std::size_t v = 0; v < Vectors; ++v) {
        sums[v] =
            hn::MulAdd(splat(a.values[at]), load(b[a.columns[at]] + col + v * lanes), sums[v]);
      }
    }
    HWY_UNROLL(8) for (std::size_t v = 0; v < Vectors; ++v) sink.end(sums[v], to, col + v * lanes);
  }
  if constexpr (Vectors * lanes > line) sparse_row<Vectors / 2>(a, from, b, to, col, sink);
}

void multiply_sparse(SparseBlock a, ConstBlock b, Block out, Finish finish) {
  for (std::size_t row = 0; row + 1 < a.starts.size(); ++row) {
    sparse_row<least_sums>(a, row, b, row, 0, StoreSink{out, finish, false});
  }
}

template <std::size_t Vectors>
HWY_INLINE void paired_row(ConstBlock a, ConstBlock pairs, std::size_t col, const StoreSink& sink) {
  for (; col + Vectors * lanes <= padded(pairs.cols); col += Vectors * lanes) {
    Vec sums[Vectors];
    HWY_UNROLL(8)
    for (std::size_t v = 0; v < Vectors; ++v) sums[v] = sink.start(0, col + v * lanes);
    for (std::size_t k = 0; k < a.cols; k += 2) {
      const Vec even = splat(a[0][k]);
      const Vec odd = splat(k + 1 < a.cols ? a[0][k + 1] : 0);
      HWY_UNROLL(8) for (std::size_t v = 0; v < Vectors; ++v) {
        const WordVec pair = hn::BitCast(Words(), load(pairs[k / 2] + col + v * lanes));
        const WordVec upper = hn::And(pair, hn::Set(Words(), 0xffff0000U));
        sums[v] = hn::MulAdd(even, hn::BitCast(Floats(), hn::ShiftLeft<16>(pair)), sums[v]);
        sums[v] = hn::MulAdd(odd, hn::BitCast(Floats(), upper), sums[v]);
      }
    }
    HWY_UNROLL(8) for (std::size_t v = 0; v < Vectors; ++v) sink.end(sums[v], 0, col + v * lanes);
  }
  if constexpr (Vectors * lanes > line) paired_row<Vectors / 2>(a, pairs, col, sink);
}

void multiply_paired(ConstBlock a, ConstBlock pairs, Block out, Finish finish) {
  paired_row<least_sums>(a, pairs, 0, StoreSink{out, finish, false});
}

void descend_sparse(SparseBlock by_column, const std::uint32_t* used, ConstBlock delta,
                    Parameters weights, AdamStep step) {
  for (std::size_t i = 0; i + 1 < by_column.starts.size(); ++i) {
    sparse_row<least_sums>(by_column, i, delta, used[i], 0, AdamSink{weights, step});
  }
}

void transpose(ConstBlock in, Block out) {
  std::size_t col = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::FixedTag<float, 4> four;
  for (; col + 4 <= in.cols && in.rows % 4 == 0; col += 4) {
    for (std::size_t row = 0; row < in.rows; row += 4) {
      hn::Vec<decltype(four)> x[4];
      for (std::size_t i = 0; i < 4; ++i) x[i] = hn::LoadU(four, in[row + i] + col);
      for (std::size_t half = 0; half < 2; ++half) {
        const auto even = half == 0 ? hn::InterleaveLower(four, x[0], x[2])
                                    : hn::InterleaveUpper(four, x[0], x[2]);
        const auto odd = half == 0 ? hn::InterleaveLower(four, x[1], x[3])
                                   : hn::InterleaveUpper(four, x[1], x[3]);
        hn::StoreU(hn::InterleaveLower(four, even, odd), four, out[col + 2 * half] + row);
        hn::StoreU(hn::InterleaveUpper(four, even, odd), four, out[col + 2 * half + 1] + row);
      }
    }
  }
#endif
  for (; col < in.cols; ++col) {
    for (std::size_t row = 0; row < in.rows; ++row) out[col][row] = in[row][col];
  }
  for (std::size_t i = 0; i < in.cols; ++i)
    std::fill(out[i] + in.rows, out[i] + padded(in.rows), 0.0F);
}

}  // namespace manyview::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace manyview::kernels {

HWY_EXPORT(multiply);
void multiply(ConstBlock a, ConstBlock b, Block out, Finish finish) {
  HWY_DYNAMIC_DISPATCH(multiply)(a, b, out, finish);
}

HWY_EXPORT(multiply_sparse);
void multiply_sparse(SparseBlock a, ConstBlock b, Block out, Finish finish) {
  HWY_DYNAMIC_DISPATCH(multiply_sparse)(a, b, out, finish);
}

HWY_EXPORT(multiply_paired);
void multiply_paired(ConstBlock a, ConstBlock pairs, Block out, Finish finish) {
  HWY_DYNAMIC_DISPATCH(multiply_paired)(a, pairs, out, finish);
}

HWY_EXPORT(multiply_transposed);
void multiply_transposed(ConstBlock a, ConstBlock b, Block out) {
  HWY_DYNAMIC_DISPATCH(multiply_transposed)(a, b, out);
}

HWY_EXPORT(descend);
void descend(ConstBlock input, ConstBlock delta, Parameters weights, AdamStep step) {
  HWY_DYNAMIC_DISPATCH(descend)(input, delta, weights, step);
}

HWY_EXPORT(descend_sparse);
void descend_sparse(SparseBlock by_column, const std::uint32_t* used, ConstBlock delta,
                    Parameters weights, AdamStep step) {
  HWY_DYNAMIC_DISPATCH(descend_sparse)(by_column, used, delta, weights, step);
}

HWY_EXPORT(transpose);
void transpose(ConstBlock in, Block out) { HWY_DYNAMIC_DISPATCH(transpose)(in, out); }

}  // namespace manyview::kernels
#endif
