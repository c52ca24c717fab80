#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "base/random.hpp"
#include "base/rows.hpp"
#include "manyview/view.hpp"

namespace manyview::validation {

[[nodiscard]] Rows present_rows(const Matrix& values);

/// The views from `begin` up to `end` as they are, and the others missing in every row.
[[nodiscard]] Views keep_views(Views views, std::size_t begin, std::size_t end);

/// Every row is missing.
[[nodiscard]] Matrix missing(const Matrix& values);

/// Every row that is present holds another sample's values.
[[nodiscard]] Matrix swapped(const Matrix& values, Random random);

/// Gaussian noise, scaled to the columns of one view.
class Noise {
 public:
  explicit Noise(const View& view);

  /// `values` plus noise of `size` standard deviations. A categorical value is drawn anew, at
  /// odds of `size` to 1. What is missing stays missing.
  [[nodiscard]] Matrix added_to(const Matrix& values, float size, Random random) const;

 private:
  struct ColumnScale {
    float deviation = 0;
    std::size_t levels = 0;
  };

  std::vector<ColumnScale> columns_;
  // Each row takes a stretch of these, which is far cheaper than to draw its own.
  static constexpr std::size_t starts = 1 << 14;
  std::shared_ptr<const std::vector<float>> normals_;
};

}  // namespace manyview::validation
