#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "base/random.hpp"
#include "kernels/block.hpp"
#include "kernels/target.hpp"

namespace manyview::testing {

/// Runs `check` once on each SIMD target that this CPU has.
template <class Check>
void on_each_target(const Check& check) {
  for (const std::string_view target : kernels::available_targets()) {
    SCOPED_TRACE(std::string(target));
    ASSERT_TRUE(kernels::use_target(target));
    check();
  }
  kernels::use_target(kernels::available_targets().front());
}

inline Buffer noise(std::size_t rows, std::size_t cols, Random& random, float scale = 1) {
  Buffer values(rows, cols);
  for (std::size_t i = 0; i < rows; ++i) {
    for (float& x : values.row(i)) x = scale * random.normal();
  }
  return values;
}

/// Compares each cell with `reference(row, col)`, within `tolerance` · (1 + its size).
template <class Reference>
void expect_cells(ConstBlock actual, double tolerance, const Reference& reference) {
  for (std::size_t i = 0; i < actual.rows; ++i) {
    for (std::size_t j = 0; j < actual.cols; ++j) {
      const double expected = reference(i, j);
      ASSERT_NEAR(actual[i][j], expected, tolerance * (1 + std::abs(expected)))
          << "at " << i << ", " << j << " of " << actual.rows << " x " << actual.cols;
    }
  }
}

}  // namespace manyview::testing
