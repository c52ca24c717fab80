#include "cluster/exemplars.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "base/thread_pool.hpp"
#include "cluster/neighbour_search.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/points.hpp"

namespace manyview::cluster {
namespace {

using Lists = std::span<const NeighbourList>;

constexpr std::size_t most_points = 5000;
constexpr std::size_t kept_whole = 50;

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

// An exemplar keeps its own cluster, and has no vote in its own confidence.
std::pair<int, float> vote(const Exemplars& exemplars, std::span<const float> query, Lists lists,
                           linalg::WeightSums& votes) {
  const std::optional<std::uint32_t> itself = find_itself(query, exemplars.points, lists);
  votes.clear();
  double total = 0;
  for (const auto& [weight, nearest] : lists) {
    for (std::size_t rank = 0; const std::uint32_t point : nearest) {
      if (point == itself || rank == exemplars.neighbours) continue;
      const double say = weight * weight_of_rank(rank++);
      votes.add(exemplars.clusters[point], say);
      total += say;
    }
  }
  if (total == 0) return {exemplars.clusters[itself.value_or(0)], 1};
  const int cluster = itself ? exemplars.clusters[*itself]
                             : static_cast<int>(std::ranges::max(
                                   votes.keys(), {}, [&](std::size_t c) { return votes[c]; }));
  return {cluster, static_cast<float>(votes[cluster] / total)};
}

}  // namespace

Exemplars Exemplars::choose(Spaces spaces, ConstBlock points, const Partition& clusters,
                            std::size_t neighbours) {
  std::vector<Rows> members(part_count(clusters));
  for (std::size_t i = 0; i < clusters.size(); ++i) members[clusters[i]].push_back(i);
  const std::size_t least = std::clamp<std::size_t>(most_points / members.size(), 1, kept_whole);
  Rows kept;
  for (const Rows& rows : members) {
    const std::size_t quota = std::max(rows.size() * most_points / clusters.size(), least);
    const Rows sample = sample_rows(rows, quota, Random(rows.front()));
    kept.insert(kept.end(), sample.begin(), sample.end());
  }
  Random(0).shuffle(kept);  // so that their order says nothing of the rows'
  return {std::move(spaces), linalg::copy_rows(points, kept), items_at<int>(clusters, kept),
          neighbours};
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
  out.count("neighbours", exemplars.neighbours);
}

Exemplars Exemplars::load(const store::Reader& in, const cmib::Model& embedder) {
  Exemplars exemplars{
      Spaces::load(in, embedder), {}, in.integers("clusters"), in.count("neighbours", 1000)};
  const std::size_t count = exemplars.clusters.size();
  const auto in_range = [&](int cluster) { return static_cast<std::size_t>(cluster) < count; };
  in.require(count > 0 && std::ranges::all_of(exemplars.clusters, in_range), "clusters");
  exemplars.points = in.tensor("points", count, exemplars.spaces.width());
  return exemplars;
}

}  // namespace manyview::cluster
