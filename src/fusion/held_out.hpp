#pragma once

#include <cstdint>
#include <vector>

#include "experts/problem.hpp"

namespace manyview::fusion {

/// The folds of cross-fitting, and the held-out rows on which experts are compared and weighed.
struct HeldOutRows {
  std::vector<dataset::Fold> folds;
  std::vector<std::uint8_t> fold_of;     ///< For each row of the data, labelled or not.
  Rows rows;                             ///< Fold after fold.
  std::vector<float> weights;            ///< Of each of `rows`, in a loss or a score.
  std::vector<std::size_t> fold_starts;  ///< In `rows`, with one more for the end.

  explicit HeldOutRows(const experts::Problem& problem);

  /// The same folds with all of their test rows, where `rows` may be a sample. Each has weight 1.
  [[nodiscard]] HeldOutRows in_full() const;

  /// Calls `visit(first, rows)` for a fold's rows, at most `chunk` at a time.
  template <class Visit>
  void for_chunks(std::size_t fold, const Visit& visit) const {
    const std::size_t end = fold_starts[fold + 1];
    for (std::size_t first = fold_starts[fold]; first < end; first += chunk) {
      visit(first, std::span(rows).subspan(first, std::min(chunk, end - first)));
    }
  }
  static constexpr std::size_t chunk = 96;

  /// Those of `among` that a fold may learn from. A `fold` past the last learns from all.
  [[nodiscard]] Rows outside(std::size_t fold, Rows among) const;
};

}  // namespace manyview::fusion
