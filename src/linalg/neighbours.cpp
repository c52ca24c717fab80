#include "linalg/neighbours.hpp"

#include <hnswlib/hnswlib.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/rows.hpp"
#include "base/thread_pool.hpp"
#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/points.hpp"

namespace manyview::linalg {
namespace {

constexpr std::size_t most_exact_points = 30'000;
constexpr std::size_t chunk = 96;

// hnswlib picks its own vector width when it is compiled; ours is picked at run time.
class CosineSpace : public hnswlib::SpaceInterface<float> {
 public:
  explicit CosineSpace(std::size_t dim) : dim_(dim) {}
  std::size_t get_data_size() override { return dim_ * sizeof(float); }
  void* get_dist_func_param() override { return &dim_; }
  hnswlib::DISTFUNC<float> get_dist_func() override {
    return [](const void* a, const void* b, const void* dim) {
      const std::size_t size = *static_cast<const std::size_t*>(dim);
      return 1 - kernels::dot({static_cast<const float*>(a), size},
                              {static_cast<const float*>(b), size});
    };
  }

 private:
  std::size_t dim_;
};

// Just under the least of the `count` highest scores, or lower: each group's highest is a score of
// its own, and they are quick to find.
float bar_under(std::span<const float> scores, std::size_t count) {
  std::vector<float> highest(3 * count, -INFINITY);
  if (scores.size() < 2 * highest.size()) return -INFINITY;
  for (; scores.size() >= highest.size(); scores = scores.subspan(highest.size())) {
    for (std::size_t j = 0; j < highest.size(); ++j) highest[j] = std::max(highest[j], scores[j]);
  }
  const auto last = highest.end() - static_cast<std::ptrdiff_t>(count);
  std::ranges::nth_element(highest, last);
  return *last - std::abs(*last) * 1e-6F - 1e-30F;
}

}  // namespace

void BestFew::offer(std::span<const float> scores, std::size_t first) {
  constexpr std::size_t stride = 32;
  const float least = best_.back().second == none ? bar_under(scores, best_.size()) : -INFINITY;
  for (std::size_t start = 0; start < scores.size(); start += stride) {
    const std::span<const float> part =
        scores.subspan(start, std::min(stride, scores.size() - start));
    const float bar = std::max(best_.back().first, least);
    int above = 0;  // counted, not searched for, so that the loop vectorises
    for (const float score : part) above += score > bar ? 1 : 0;
    for (std::size_t j = 0; above > 0; ++j) {
      if (!(part[j] > bar)) continue;
      --above;
      if (part[j] <= best_.back().first) continue;
      auto at = best_.end() - 1;
      for (; at != best_.begin() && at[-1].first < part[j]; --at) *at = at[-1];
      *at = {part[j], first + start + j};
    }
  }
}

std::vector<std::uint32_t> BestFew::positions() const {
  std::vector<std::uint32_t> positions;
  positions.reserve(best_.size());
  for (const auto& [score, position] : best_) {
    if (position != none) positions.push_back(position);
  }
  return positions;
}

Neighbours exact_neighbours(ConstBlock points, std::size_t count, const Run& run) {
  constexpr std::size_t tile = 512;
  constexpr float lowest = std::numeric_limits<float>::lowest();
  const Buffer columns = transposed(points);
  Neighbours result{count, std::vector<std::uint32_t>(points.rows * count)};
  Monitor monitor(run, "finding neighbours", static_cast<double>(points.rows));
  ThreadPool workers(thread_count(run), &monitor);
  workers.run_chunks(points.rows, chunk, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::vector best(end - begin, BestFew(count, lowest));
    Buffer similarities(best.size(), tile);
    for (std::size_t first = 0; first < points.rows; first += tile) {
      const std::size_t width = std::min(tile, points.rows - first);
      kernels::multiply(points.row_slice(begin, best.size()), columns.all().col_slice(first, width),
                        similarities);
      for (std::size_t i = 0; i < best.size(); ++i) {
        if (const std::size_t self = begin + i - first; self < width)
          similarities[i][self] = lowest;
        best[i].offer({similarities[i], width}, first);
      }
    }
    for (std::size_t i = 0; i < best.size(); ++i) {
      std::ranges::copy(best[i].positions(), &result.indices[(begin + i) * count]);
    }
    monitor.advance(static_cast<double>(best.size()));
  });
  return result;
}

Neighbours approximate_neighbours(ConstBlock points, std::size_t count, const Run& run) {
  CosineSpace space(points.cols);
  hnswlib::HierarchicalNSW<float> index(&space, points.rows, /*M=*/12, /*ef_construction=*/48);
  Monitor monitor(run, "finding neighbours", 3.0 * static_cast<double>(points.rows));
  for (std::size_t i = 0; i < points.rows; ++i) {  // in order: threads would change the graph
    index.addPoint(points[i], i);
    monitor.advance(2);
  }
  index.setEf(4 * count);
  Neighbours result{count, std::vector<std::uint32_t>(points.rows * count)};
  ThreadPool workers(thread_count(run), &monitor);
  workers.run_chunks(points.rows, chunk, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t i = begin; i < end; ++i) {
      auto found = index.searchKnnCloserFirst(points[i], count + 1);
      std::erase_if(found, [&](const auto& entry) { return entry.second == i; });
      for (std::size_t rank = 0; rank < count; ++rank) {
        result.indices[i * count + rank] = found.empty() ? i : found[rank % found.size()].second;
      }
    }
    monitor.advance(static_cast<double>(end - begin));
  });
  return result;
}

Neighbours find_neighbours(ConstBlock points, std::size_t count, const Run& run) {
  return points.rows <= most_exact_points ? exact_neighbours(points, count, run)
                                          : approximate_neighbours(points, count, run);
}

Buffer edge_weights(const Neighbours& neighbours) {
  Buffer weights(neighbours.indices.size() / neighbours.count, neighbours.count);
  for (std::size_t i = 0; i < weights.rows(); ++i) {
    for (std::size_t k = 0; k < neighbours.count; ++k) {
      const auto theirs = neighbours.of(neighbours.of(i)[k]);
      const auto found = std::ranges::find(theirs, i);
      const std::size_t rank =
          found == theirs.end() ? 3 * neighbours.count : found - theirs.begin();
      weights[i][k] = 1 / static_cast<float>(rank + 1);
    }
  }
  return weights;
}

Buffer smooth(ConstBlock points, const Neighbours& neighbours, ConstBlock weights,
              std::size_t steps) {
  Buffer current = copy_rows(points, row_range(0, points.rows));

  for (std::size_t step = 0; step < steps; ++step) {
    Buffer next(points.rows, points.cols);
    std::vector<float> degrees(points.rows);
    for (std::size_t i = 0; i < points.rows; ++i) {
      for (std::size_t rank = 0; const std::size_t j : neighbours.of(i)) {
        const float weight = weights[i][rank++];
        kernels::add_scaled(next.row(i), weight, current.row(j));
        kernels::add_scaled(next.row(j), weight, current.row(i));
        degrees[i] += weight;
        degrees[j] += weight;
      }
    }
    for (std::size_t i = 0; i < points.rows; ++i) {
      for (float& x : next.row(i)) x /= degrees[i];
    }
    current = std::move(next);
  }
  centre(current);
  for (std::size_t i = 0; i < points.rows; ++i) to_unit_length(current.row(i));
  return current;
}

}  // namespace manyview::linalg
