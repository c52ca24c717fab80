#include "kernels/sort.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

// clang-format off
#include "kernels/dispatch.hpp"
#define HWY_TARGET_INCLUDE "kernels/sort.cpp"
#include <hwy/foreach_target.h>
#include "kernels/vector-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace manyview::kernels::HWY_NAMESPACE {

HWY_INLINE void put_in_order(float* first, float* second) {
  const Vec a = load(first), b = load(second);
  store(hn::Min(a, b), first);
  store(hn::Max(a, b), second);
}

// A bitonic network, in the form whose comparisons all point upwards, so that any count will do. It
// makes more comparisons than quicksort, but each serves a vector of columns and none is a branch.
void sort_vectors(float* strip, std::size_t count) {
  for (std::size_t run = 2; run <= std::bit_ceil(count); run *= 2) {
    for (std::size_t start = 0; start < count; start += run) {
      const std::size_t end = std::min(start + run, count);
      for (std::size_t high = start + run / 2; high < end; ++high) {
        put_in_order(strip + (high ^ (run - 1)) * lanes, strip + high * lanes);
      }
    }
    for (std::size_t gap = run / 4; gap > 0; gap /= 2) {
      for (std::size_t high = gap; high < count; high = (high + 1) | gap) {
        put_in_order(strip + (high - gap) * lanes, strip + high * lanes);
      }
    }
  }
}

std::vector<std::size_t> sort_columns(Block values) {
  std::vector<float> known(padded(values.cols));
  Buffer space(1, values.rows * lanes);
  float* strip = space[0];
  for (std::size_t col = 0; col < values.cols; col += lanes) {
    Vec count = zero();
    for (std::size_t row = 0; row < values.rows; ++row) {
      const Vec x = load(values[row] + col);
      count = count + hn::IfThenZeroElse(hn::IsNaN(x), splat(1));
      store(hn::IfThenElse(hn::IsNaN(x), splat(INFINITY), x), strip + row * lanes);
    }
    store(count, &known[col]);
    sort_vectors(strip, values.rows);
    for (std::size_t row = 0; row < values.rows; ++row) {
      store(load(strip + row * lanes), values[row] + col);
    }
  }
  known.resize(values.cols);
  return {known.begin(), known.end()};
}

}  // namespace manyview::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace manyview::kernels {

HWY_EXPORT(sort_columns);
std::vector<std::size_t> sort_columns(Block values) {
  return HWY_DYNAMIC_DISPATCH(sort_columns)(values);
}

}  // namespace manyview::kernels
#endif
