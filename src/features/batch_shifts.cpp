#include "features/batch_shifts.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "kernels/elementwise.hpp"
#include "linalg/kmeans.hpp"
#include "linalg/microaggregation.hpp"
#include "linalg/nearest.hpp"
#include "linalg/points.hpp"
#include "linalg/quantile.hpp"

namespace manyview::features {
namespace {

using linalg::ClusterSums;
using Shift = std::vector<float>;

constexpr std::size_t most_moved = 500;
constexpr std::size_t most_fixed = 1500;
constexpr std::size_t most_anchors = 200;
constexpr std::size_t mutual_neighbours = 10;
constexpr int matching_rounds = 8;
constexpr int polishing_rounds = 4;

// The distance that the nearest few lie within.
float reach_of(std::vector<float> distances) {
  const auto rank = static_cast<std::ptrdiff_t>(
      std::clamp<std::size_t>(distances.size() / 4, 1, mutual_neighbours));
  std::ranges::nth_element(distances, distances.begin() + rank - 1);
  return distances[rank - 1];
}

// The mean of (moved − fixed) over the pairs in which each is among the other's nearest.
Shift mutual_offset(ConstBlock fixed, ConstBlock moved) {
  Buffer distances;
  (void)linalg::Landmarks(fixed).closeness(moved, distances);
  std::vector<float> reaches;
  for (std::size_t i = 0; i < moved.rows; ++i) {
    const float own = kernels::dot(moved.row(i), moved.row(i));
    for (float& x : distances.row(i)) x = own - 2 * x;
    reaches.push_back(reach_of({distances[i], distances[i] + fixed.rows}));
  }
  Shift offset(moved.cols);
  float pairs = 0;
  std::vector<float> column(moved.rows);
  for (std::size_t j = 0; j < fixed.rows; ++j) {
    for (std::size_t i = 0; i < moved.rows; ++i) column[i] = distances[i][j];
    const float reach = reach_of(column);
    for (std::size_t i = 0; i < moved.rows; ++i) {
      if (column[i] > std::min(reach, reaches[i])) continue;
      kernels::add_scaled(offset, 1, moved.row(i));
      kernels::add_scaled(offset, -1, fixed.row(j));
      ++pairs;
    }
  }
  for (float& x : offset) x /= std::max(pairs, 1.0F);
  return offset;
}

// Lays `moved` over `fixed`, and adds how far it went to `shift`.
void match(ConstBlock fixed, Block moved, std::span<float> shift) {
  for (int round = 0; round < matching_rounds; ++round) {
    const Shift offset = mutual_offset(fixed, moved);
    linalg::subtract(moved, offset);
    kernels::add_scaled(shift, 1, offset);
  }
}

// The mean over clusters of (the batch's mean − the other rows' mean). A cluster in which the two
// lie as far apart as its members do probably holds two classes, and counts for little.
Shift offset_in_clusters(const ClusterSums& batch, const ClusterSums& all, float variance) {
  Shift offset(all.sums.cols());
  Shift gap(offset.size());
  float total = 0;
  for (std::size_t c = 0; c < all.counts.size(); ++c) {
    const float own = batch.counts[c];
    const float others = all.counts[c] - own;
    if (own == 0 || others == 0) continue;
    for (std::size_t j = 0; j < gap.size(); ++j) {
      gap[j] = batch.sums[c][j] / own - (all.sums[c][j] - batch.sums[c][j]) / others;
    }
    const float pairs = own * others / all.counts[c];
    const float excess = 1 + kernels::dot(gap, gap) / (variance * (0.5F + 1 / pairs) + 1e-12F);
    kernels::add_scaled(offset, pairs / (excess * excess), gap);
    total += pairs / (excess * excess);
  }
  for (float& x : offset) x /= std::max(total, 1e-20F);
  return offset;
}

// A sample of each batch, the largest first, as it stands after the shifts so far.
class Alignment {
 public:
  Alignment(ConstBlock points, const std::vector<Rows>& batches)
      : shifts_(batches.size(), points.cols) {
    Rows order = row_range(0, batches.size());
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t b) { return batches[b].size(); });
    const std::size_t quota = std::clamp<std::size_t>(10'000 / batches.size(), 50, 2 * most_moved);
    Rows rows;
    for (const std::size_t batch : order) {
      if (batches[batch].size() < 2) break;
      Rows sample = sample_rows(batches[batch], quota, Random(batch));
      Random(batch).shuffle(sample);
      parts_.push_back({batch, rows.size(), sample.size()});
      rows.insert(rows.end(), sample.begin(), sample.end());
    }
    points_ = linalg::copy_rows(points, rows);
  }

  BatchShifts run(Monitor& monitor) && {
    if (parts_.empty()) return {std::move(shifts_), Buffer(1, points_.cols())};
    for (const Part& part : std::span(parts_).subspan(1)) {
      match_with_earlier(part);
      monitor.advance(0);
    }
    for (int round = 0; round < polishing_rounds && parts_.size() > 1; ++round) polish(round);
    const Shift mean = linalg::spread_of(points_).mean;
    for (const Part& part : parts_) move(part, mean);
    for (const Part& part : parts_) {
      if (part.count < linalg::least_averaged) std::ranges::fill(shifts_.row(part.batch), 0.0F);
    }
    return {std::move(shifts_), anchors()};
  }

 private:
  struct Part {
    std::size_t batch, first, count;
  };

  Block rows_of(const Part& part) { return points_.all().row_slice(part.first, part.count); }

  [[nodiscard]] Buffer anchors() const {
    Buffer means =
        linalg::group_means(points_, linalg::near_groups(points_, row_range(0, points_.rows())));
    if (means.rows() == 0) return {1, points_.cols()};
    if (means.rows() <= most_anchors) return means;
    return linalg::kmeans(means, most_anchors, Random(0), {1}, 1).centres;
  }

  void move(const Part& part, std::span<const float> offset) {
    linalg::subtract(rows_of(part), offset);
    kernels::add_scaled(shifts_.row(part.batch), 1, offset);
  }

  void match_with_earlier(const Part& part) {
    const Buffer fixed =
        linalg::copy_rows(points_, sample_rows(row_range(0, part.first), most_fixed, Random(0)));
    Buffer moved = linalg::copy_rows(rows_of(part), row_range(0, std::min(part.count, most_moved)));
    Shift shift(points_.cols());
    match(fixed, moved, shift);
    move(part, shift);
  }

  // Nearest neighbours are nearer than their classes are, so matching stops a little short.
  void polish(int round) {
    const auto rows = static_cast<double>(points_.rows());
    const auto k = static_cast<std::size_t>(std::clamp(std::sqrt(rows) / 4, 2.0, 30.0));
    const linalg::KMeans found = linalg::kmeans(points_, k, Random(round), {1}, 3);
    ClusterSums all(points_, found.clusters, k);
    for (const Part& part : parts_) {
      const ClusterSums own(rows_of(part), std::span(found.clusters).subspan(part.first), k);
      const Shift offset = offset_in_clusters(own, all, static_cast<float>(found.inertia / rows));
      move(part, offset);
      for (std::size_t c = 0; c < k; ++c)
        kernels::add_scaled(all.sums.row(c), -own.counts[c], offset);
    }
  }

  Buffer shifts_;
  Buffer points_;
  std::vector<Part> parts_;
};

}  // namespace

BatchShifts BatchShifts::fit(ConstBlock points, const std::vector<Rows>& batches,
                             Monitor& monitor) {
  return Alignment(points, batches).run(monitor);
}

std::vector<float> BatchShifts::shift_of(ConstBlock points, const Rows& batch) const {
  Shift shift(points.cols);
  if (batch.size() < 2) return shift;
  Buffer moved = linalg::copy_rows(points, sample_rows(batch, 2 * most_moved, Random(0)));
  match(anchors, moved, shift);
  // Then each row is drawn towards its nearest anchor; those of a class without one pull least.
  std::vector<int> nearest(moved.rows());
  for (int round = 0; round < polishing_rounds; ++round) {
    linalg::Landmarks(anchors).nearest(moved, nearest);
    Buffer gaps = moved;
    std::vector<float> squares;
    for (std::size_t i = 0; i < gaps.rows(); ++i) {
      kernels::add_scaled(gaps.row(i), -1, anchors.row(nearest[i]));
      squares.push_back(kernels::dot(gaps.row(i), gaps.row(i)));
    }
    const float bar = 1.5F * linalg::quantile(squares, 0.5);
    Rows near = row_range(0, gaps.rows());
    std::erase_if(near, [&](std::size_t i) { return squares[i] > bar; });
    const Shift offset = linalg::spread_of(gaps, near).mean;
    linalg::subtract(moved, offset);
    kernels::add_scaled(shift, 1, offset);
  }
  return shift;
}

void save(const BatchShifts& shifts, const store::Writer& out) {
  out.tensor("shifts", shifts.shifts);
  out.tensor("anchors", shifts.anchors);
}

BatchShifts BatchShifts::load(const store::Reader& in, std::size_t batches, std::size_t width) {
  BatchShifts loaded{in.tensor("shifts", batches, width), in.tensor("anchors")};
  in.require(loaded.anchors.rows() > 0 && loaded.anchors.cols() == width, "anchors");
  return loaded;
}

}  // namespace manyview::features
