#pragma once

#include "features/scaler.hpp"
#include "linalg/principal_axes.hpp"

namespace manyview::features {

/// Rows of one view, scaled, each less the mean of its group. Sparse rows stay sparse, since only
/// their products are centred. A gap in a dense row is 0, and in a sparse one a zero.
class ScaledRows {
 public:
  /// The view has all of `rows`. `groups` has a row of the means for each, or is empty for 0.
  ScaledRows(const Scaler& scaler, const Matrix& values, const Rows& rows, Rows groups = {});

  [[nodiscard]] std::size_t size() const { return cells_.rows; }
  [[nodiscard]] std::size_t width() const { return cells_.cols; }
  /// The outputs that a row lacks.
  [[nodiscard]] const Rows& gaps(std::size_t i) const { return gaps_[i]; }
  [[nodiscard]] bool has_gaps() const;
  void fill_gap(std::size_t i, std::size_t output, float value) { cells_.dense[i][output] = value; }

  /// The mean of all rows, and then of each further group. Where a group has fewer than five cells,
  /// it gets the former.
  [[nodiscard]] Buffer means(std::size_t groups = 1) const;
  /// Call it once, before any of the below.
  void centre(Buffer means);

  /// Of each column: its known cells, and their sum of squares.
  [[nodiscard]] std::vector<float> known() const;
  [[nodiscard]] std::vector<float> squares() const;

  void multiply(ConstBlock b, Block out) const;             ///< out = rows · b
  void multiply_transposed(ConstBlock b, Block out) const;  ///< out = rowsᵀ · b
  /// Valid while this is.
  [[nodiscard]] linalg::ImplicitRows implicit() const;

 private:
  /// Calls `visit(output, value)` for each stored cell of a row.
  template <class Visit>
  void for_each_cell(std::size_t i, const Visit& visit) const;

  Batch cells_;
  Rows groups_;
  std::vector<Rows> gaps_;
  Buffer means_;  // that sparse rows still hold
};

}  // namespace manyview::features
