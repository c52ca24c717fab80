#include "cluster/exemplars.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "base/thread_pool.hpp"
#include "kernels/bfloat.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/microaggregation.hpp"
#include "linalg/points.hpp"

namespace manyview::cluster {
namespace {

using Lists = std::span<const NeighbourList>;

// The exemplar that is this very row, if there is one. Another instruction set may round a few of
// its coordinates the other way, so they need not be equal.
std::optional<std::uint32_t> find_itself(std::span<const float> query, ConstBlock points,
                                         Lists lists) {
  constexpr std::size_t ranks_looked_at = 3;
  std::optional<std::uint32_t> itself;
  float least = 1e-4F;
  std::vector<float> gap(query.size());
  for (const auto& [weight, nearest] : lists) {
    for (const std::uint32_t point :
         std::span(nearest).first(std::min(nearest.size(), ranks_looked_at))) {
      std::ranges::copy(query, gap.begin());
      kernels::add_scaled(gap, -1, points.row(point));
      if (const float squares = kernels::dot(gap, gap); squares < least) {
        least = squares;
        itself = point;
      }
    }
  }
  return itself;
}

// An exemplar takes as many ranks as it has rows. One that is a single row keeps its own cluster,
// and has no vote in its own confidence.
std::pair<int, float> vote(const Exemplars& exemplars, std::span<const float> query, Lists lists,
                           linalg::WeightSums& votes) {
  const bool of_single_rows = exemplars.sizes[0] == 1;
  std::optional<std::uint32_t> itself;
  if (of_single_rows) itself = find_itself(query, exemplars.points, lists);
  votes.clear();
  double total = 0;
  for (const auto& [weight, nearest] : lists) {
    for (std::size_t rank = 0; const std::uint32_t point : nearest) {
      if (point == itself.value_or(UINT32_MAX)) continue;
      const std::size_t end = std::min(rank + exemplars.sizes[point], exemplars.neighbours);
      while (rank < end) {
        const double say = weight * weight_of_rank(rank++);
        votes.add(exemplars.clusters[point], say);
        total += say;
      }
    }
  }
  if (total == 0) return {exemplars.clusters[itself.value_or(0)], of_single_rows ? 1 : 0};
  const int cluster = itself ? exemplars.clusters[*itself]
                             : static_cast<int>(std::ranges::max(
                                   votes.keys(), {}, [&](std::size_t c) { return votes[c]; }));
  return {cluster, static_cast<float>(votes[cluster] / total)};
}

// A mean in a view takes five rows that have the view. So where some of a cluster's rows lack it,
// the others are grouped anew for that view, and the last exemplars go without.
void average_cluster(const Spaces& spaces, ConstBlock points, const Rows& members,
                     const std::vector<Rows>& groups, Block out) {
  for (std::size_t s = 0; s < spaces.all().size(); ++s) {
    const Spaces::Space& space = spaces.all()[s];
    Rows holders = members;
    std::erase_if(holders, [&](std::size_t row) { return !spaces.has(points.row(row), s); });
    const Buffer means = linalg::group_means(
        points.col_slice(space.first, space.width),
        holders.size() == members.size() ? groups : linalg::near_groups(points, holders));
    for (std::size_t g = 0; g < means.rows(); ++g)
      std::ranges::copy(means.row(g), out[g] + space.first);
  }
}

}  // namespace

Exemplars Exemplars::average(Spaces spaces, ConstBlock points, const Partition& clusters,
                             std::size_t neighbours) {
  std::vector<Rows> members(part_count(clusters));
  for (std::size_t i = 0; i < clusters.size(); ++i) members[clusters[i]].push_back(i);
  Exemplars kept{std::move(spaces), {}, {}, {}, neighbours};
  Buffer means(points.rows / linalg::least_averaged + 1, points.cols);
  for (const Rows& rows : members) {
    const std::vector<Rows> groups = linalg::near_groups(points, rows);
    average_cluster(kept.spaces, points, rows, groups,
                    means.all().row_slice(kept.sizes.size(), groups.size()));
    for (const Rows& group : groups) {
      kept.clusters.push_back(clusters[group.front()]);
      kept.sizes.push_back(static_cast<std::int32_t>(group.size()));
    }
  }
  if (kept.sizes.empty()) kept.clusters = kept.sizes = {0};  // one of no rows, which has no vote
  kept.points = linalg::copy_rows(means, row_range(0, kept.sizes.size()));
  kernels::round_to_bfloat(kept.points);
  return kept;
}

float share_in(int own, std::span<const NeighbourList> lists, const Partition& clusters) {
  double inside = 0, total = 0;
  for (const auto& [weight, nearest] : lists) {
    for (std::size_t rank = 0; const std::uint32_t row : nearest) {
      const double say = weight * weight_of_rank(rank++);
      inside += clusters[row] == own ? say : 0;
      total += say;
    }
  }
  return total > 0 ? static_cast<float>(inside / total) : 1;
}

void Exemplars::assign(const cmib::Model& embedder, const cmib::Inputs& inputs, const Rows& rows,
                       Assignment& out, const Run& run) const {
  constexpr std::size_t chunk = 96;
  const NeighbourSearch search(spaces, points);
  const std::size_t count = part_count(clusters);
  parallel_chunks(run, "assigning", rows.size(), chunk, [&](std::size_t begin, std::size_t end) {
    const auto part = std::span(rows).subspan(begin, end - begin);
    const Buffer queries = spaces.locate(embedder, inputs, part);
    const NeighbourLists lists = search.find(queries, neighbours + 1);
    linalg::WeightSums votes(count);
    for (std::size_t i = 0; i < part.size(); ++i) {
      std::tie(out.clusters[part[i]], out.confidence[part[i]]) =
          vote(*this, queries.row(i), lists[i], votes);
    }
  });
}

void save(const Exemplars& exemplars, const store::Writer& out) {
  save(exemplars.spaces, out);
  out.tensor("points", exemplars.points);
  out.integers("clusters", exemplars.clusters);
  out.integers("sizes", exemplars.sizes);
  out.count("neighbours", exemplars.neighbours);
}

Exemplars Exemplars::load(const store::Reader& in, const cmib::Model& embedder,
                          std::size_t cluster_count) {
  Exemplars exemplars{Spaces::load(in, embedder),
                      {},
                      in.integers("clusters"),
                      in.integers("sizes"),
                      in.count("neighbours", 1000)};
  const std::size_t count = exemplars.clusters.size();
  const auto in_range = [&](int cluster) {
    return static_cast<std::size_t>(cluster) < cluster_count;
  };
  in.require(count > 0 && std::ranges::all_of(exemplars.clusters, in_range), "clusters");
  in.require(exemplars.sizes.size() == count && std::ranges::min(exemplars.sizes) >= 0, "sizes");
  exemplars.points = in.tensor("points", count, exemplars.spaces.width());
  return exemplars;
}

}  // namespace manyview::cluster
