#pragma once

#include "kernels/block.hpp"

namespace manyview::kernels {

inline constexpr float adam_beta1 = 0.9F;
inline constexpr float adam_beta2 = 0.999F;

/// One update, with Adam's bias corrections folded into `rate` and `epsilon`.
struct AdamStep {
  float rate = 0;
  float epsilon = 1e-8F;
  float l2 = 0;
};

/// Values with Adam's two running moments, all of one shape.
struct Parameters {
  Block value;
  Block mean;
  Block square;

  [[nodiscard]] Parameters row_slice(std::size_t first, std::size_t count) const {
    return {value.row_slice(first, count), mean.row_slice(first, count),
            square.row_slice(first, count)};
  }
  [[nodiscard]] Parameters col_slice(std::size_t first, std::size_t count) const {
    return {value.col_slice(first, count), mean.col_slice(first, count),
            square.col_slice(first, count)};
  }
};

}  // namespace manyview::kernels
