#include "cluster/neighbour_search.hpp"

#include <algorithm>
#include <cmath>

#include "base/thread_pool.hpp"
#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/neighbours.hpp"

// Saved clusterers rely on the constants here: a change needs a setting in the model file.
namespace manyview::cluster {
namespace {

constexpr std::size_t tile = 512;
constexpr float absent = -100;
constexpr float tie_breaking = 1e-3F;

}  // namespace

float weight_of_rank(std::size_t rank) { return 1 / std::sqrt(static_cast<float>(rank + 1)); }

NeighbourSearch::NeighbourSearch(const Spaces& spaces, ConstBlock points)
    : spaces_(spaces),
      points_(points),
      columns_(points.cols, points.rows),
      offsets_(spaces.all().size(), points.rows) {
  kernels::transpose(points, columns_);
  std::size_t complete = 0;
  for (std::size_t i = 0; i < points.rows; ++i) {
    bool has_all = true;
    for (std::size_t s = 0; s < spaces.all().size(); ++s) {
      const auto place = points.row(i).subspan(spaces.all()[s].first, spaces.all()[s].width);
      const bool has = spaces.has(points.row(i), s);
      offsets_[s][i] = has ? -kernels::dot(place, place) / 2 : absent;
      has_all = has_all && has;
    }
    complete += has_all ? 1 : 0;
  }
  // Only a point with all of a row's views can be near it in all. With few complete rows, those
  // lists would group the rows by the views that they lack.
  joins_views_ = spaces.views() > 1 && 2 * complete >= points.rows;
}

// The views that a row has share a weight of 1, and their joint list has as much again.
void NeighbourSearch::weigh(std::span<const float> query, std::span<NeighbourList> lists) const {
  float of_views = 0;
  for (std::size_t s = 0; s < spaces_.all().size(); ++s) {
    lists[s].weight = spaces_.has(query, s) ? spaces_.all()[s].weight : 0;
    if (s < spaces_.views()) of_views += lists[s].weight;
  }
  if (of_views == 0) return;
  for (NeighbourList& list : lists.first(spaces_.views())) {
    list.weight *= (joins_views_ ? 1.0F : 2.0F) / of_views;
  }
  lists.back().weight = joins_views_ ? 1 : 0;
}

NeighbourLists NeighbourSearch::find(ConstBlock queries, std::size_t count) const {
  const std::size_t spaces = spaces_.all().size();
  const std::size_t views = spaces_.views();
  NeighbourLists found(queries.rows, std::vector<NeighbourList>(spaces + 1));
  for (std::size_t i = 0; i < queries.rows; ++i) weigh(queries.row(i), found[i]);
  std::vector best(queries.rows * (spaces + 1), linalg::BestFew(count, absent / 2));
  Buffer closeness(queries.rows, tile);
  Buffer in_z(queries.rows, tile);
  Buffer joint(queries.rows, tile);
  for (std::size_t first = 0; first < points_.rows; first += tile) {
    const std::size_t width = std::min(tile, points_.rows - first);
    for (std::size_t i = 0; i < queries.rows; ++i) std::ranges::fill(joint.row(i), 0.0F);
    // Z comes first, to settle who is nearest where a view has many equal rows.
    for (std::size_t s = spaces; s-- > 0;) {
      const Spaces::Space& space = spaces_.all()[s];
      const Block out = s < views ? closeness : in_z;
      kernels::multiply(queries.col_slice(space.first, space.width),
                        columns_.all().row_slice(space.first, space.width).col_slice(first, width),
                        out, {.bias = offsets_[s] + first});
      for (std::size_t i = 0; i < queries.rows; ++i) {
        const float weight = found[i][s].weight;
        if (weight == 0) continue;
        const std::span<float> row(out[i], width);
        if (s < views) kernels::add_scaled(row, tie_breaking, {in_z[i], width});
        if (s < views && joins_views_) kernels::add_scaled({joint[i], width}, weight, row);
        best[i * (spaces + 1) + s].offer(row, first);
      }
    }
    for (std::size_t i = 0; joins_views_ && i < queries.rows; ++i) {
      best[i * (spaces + 1) + spaces].offer({joint[i], width}, first);
    }
  }
  for (std::size_t i = 0, at = 0; i < queries.rows; ++i) {
    for (NeighbourList& list : found[i]) list.nearest = best[at++].positions();
  }
  return found;
}

NeighbourLists NeighbourSearch::find_among_themselves(std::size_t count, const Run& run) const {
  constexpr std::size_t chunk = 48;
  NeighbourLists all(points_.rows);
  parallel_chunks(run, "finding neighbours", all.size(), chunk, [&](auto begin, auto end) {
    NeighbourLists found = find(points_.row_slice(begin, end - begin), count + 1);
    for (std::size_t i = begin; i < end; ++i) {
      all[i] = std::move(found[i - begin]);
      for (NeighbourList& list : all[i]) {
        std::erase(list.nearest, i);
        if (list.nearest.size() > count) list.nearest.pop_back();
      }
    }
  });
  return all;
}

}  // namespace manyview::cluster
