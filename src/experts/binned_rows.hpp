#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/histogram.hpp"

namespace manyview::experts {

/// Rows whose inputs are cut at their quantiles, as the cells of `kernels::InputGroup`.
class BinnedRows {
 public:
  /// Cuts at the quantiles of `sample`, and makes room for `rows` rows.
  BinnedRows(ConstBlock sample, std::size_t rows);
  /// Bins `values` as the rows from `first` on.
  void set(std::size_t first, ConstBlock values);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t inputs() const { return edges_.size(); }
  [[nodiscard]] const std::uint8_t* cells(std::size_t input) const {
    return &cells_[input * rows_];
  }
  [[nodiscard]] std::span<const float> edges(std::size_t input) const { return edges_[input]; }

  /// The cell of the values that lie above this many of the input's edges. Few edges lie far apart,
  /// so that a histogram loses none of them.
  [[nodiscard]] std::size_t cell(std::size_t input, std::size_t edges_below) const {
    return kernels::first_cell +
           edges_below * std::min(most_edges / std::max<std::size_t>(edges_[input].size(), 1),
                                  kernels::cells_in_bin);
  }

  static constexpr std::size_t most_edges = kernels::last_cell - kernels::first_cell;

 private:
  std::size_t rows_;
  std::vector<std::vector<float>> edges_;
  std::vector<std::uint8_t> cells_;  // input after input
};

}  // namespace manyview::experts
