#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/rows.hpp"
#include "kernels/block.hpp"

namespace manyview::linalg {

/// Points set out for exact searches, which are then one matrix product.
class Landmarks {
 public:
  explicit Landmarks(ConstBlock points);

  [[nodiscard]] std::size_t size() const { return columns_.cols(); }

  /// Writes q · p − ‖p‖² / 2 for each query q and point p: the nearer the point, the higher.
  /// The result lies in `space`.
  ConstBlock closeness(ConstBlock queries, Buffer& space) const;

  /// The position of the nearest point to each query.
  void nearest(ConstBlock queries, std::span<int> out) const;

 private:
  Buffer columns_;
  Buffer offsets_;
};

[[nodiscard]] float distance(ConstBlock points, std::size_t one, std::size_t other);

struct Near {
  float distance;
  std::size_t row;

  auto operator<=>(const Near&) const = default;
};

struct NearSearch {
  std::size_t count;      ///< Fewer than the rows, and than half of `cell_rows`.
  std::size_t cell_rows;  ///< The most rows that are all compared with each other.
};

/// Calls `visit(row, nearest)` for each of `rows` with its nearest others, the nearest first.
///
/// Many rows are halved along random directions first. That rarely parts two near copies, and keeps
/// the cost in step with the rows.
void find_near(ConstBlock points, Rows rows, NearSearch search, Random random,
               const std::function<void(std::size_t, std::span<const Near>)>& visit);

}  // namespace manyview::linalg
