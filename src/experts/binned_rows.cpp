#include "experts/binned_rows.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "kernels/sort.hpp"
#include "linalg/microaggregation.hpp"

namespace manyview::experts {
namespace {

// Halfway between neighbouring values. Bins are equally full, but a heavy value takes only one.
std::vector<float> edges_of(std::span<const float> sorted) {
  const std::size_t most =
      std::clamp<std::size_t>(sorted.size() / linalg::least_averaged, 1, BinnedRows::most_edges);
  std::vector<float> edges;
  for (auto at = sorted.begin(); at != sorted.end() && edges.size() < most;) {
    const auto bins_left = static_cast<std::ptrdiff_t>(most + 1 - edges.size());
    const auto last = at + (sorted.end() - at - 1) / bins_left;
    const auto run = std::find(at, last, *last);
    at = std::find_if(last, sorted.end(), [&](float x) { return x > *last; });
    if (at == sorted.end() && run != sorted.begin() && (edges.empty() || edges.back() < run[-1])) {
      edges.push_back(std::midpoint(run[-1], *run));  // the heavy value is the greatest
    }
    if (at != sorted.end()) edges.push_back(std::midpoint(at[-1], *at));
  }
  return edges;
}

}  // namespace

BinnedRows::BinnedRows(ConstBlock sample, std::size_t rows)
    : rows_(rows), cells_(rows * sample.cols) {
  Buffer sorted(sample.rows, sample.cols);
  for (std::size_t i = 0; i < sample.rows; ++i) {
    std::ranges::replace_copy(sample.row(i), sorted[i], 0.0F, NAN);
  }
  const std::vector<std::size_t> known = kernels::sort_columns(sorted);
  std::vector<float> column;
  for (std::size_t input = 0; input < sample.cols; ++input) {
    column.resize(known[input]);
    for (std::size_t i = 0; i < column.size(); ++i) column[i] = sorted[i][input];
    edges_.push_back(edges_of(column));
  }
}

void BinnedRows::set(std::size_t first, ConstBlock values) {
  for (std::size_t input = 0; input < values.cols; ++input) {
    // With a fixed number of edges, the binary search has no branch to mispredict.
    std::array<float, std::bit_ceil(most_edges)> all{};
    all.fill(INFINITY);
    std::ranges::copy(edges_[input], all.begin());
    const std::size_t spacing = cell(input, 1) - kernels::first_cell;
    std::uint8_t* out = &cells_[input * rows_ + first];
    for (std::size_t i = 0; i < values.rows; ++i) {
      const float x = values[i][input];
      std::size_t below = 0;
      for (std::size_t step = all.size() / 2; step > 0; step /= 2) {
        below += step * static_cast<std::size_t>(all[below + step - 1] < x);
      }
      out[i] = x == 0 ? 0 : static_cast<std::uint8_t>(kernels::first_cell + below * spacing);
    }
  }
}

}  // namespace manyview::experts
