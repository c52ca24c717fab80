#include "cluster/count_choice.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>

#include "base/messages.hpp"
#include "base/thread_pool.hpp"
#include "cluster/cluster_count.hpp"
#include "linalg/points.hpp"
#include "metrics/cluster_metrics.hpp"

namespace manyview::cluster {
namespace {

constexpr std::size_t most_clusters = 150;
constexpr std::size_t least_mean_size = 3;
constexpr std::size_t most_compared = 2000;
constexpr std::size_t resolutions = 21;  // from 1/64 to 16, each √2 times the last
constexpr std::size_t window = 5;
constexpr double about_as_good = 0.75;

std::vector<Communities> sweep_resolutions(const linalg::Graph& graph, Random random,
                                           const Run& run) {
  std::vector<Communities> sweep(resolutions);
  parallel_for(run, "clustering at each resolution", resolutions, [&](std::size_t i) {
    const double resolution = std::exp2(static_cast<double>(i) / 2 - 6);
    sweep[i] = {leiden(graph, resolution, random.fork(i)), resolution};
  });
  return sweep;
}

// Those of the sweep, and between them others that are merged from the next finer one.
std::vector<Communities> candidates_from(const std::vector<Communities>& sweep,
                                         const MixedGraph& mixed, std::size_t most) {
  std::vector<Communities> candidates;
  std::set<std::size_t> counts;
  for (const Communities& found : sweep) {
    const std::size_t count = part_count(found.parts);
    if (count < 2 || count > most) continue;
    counts.insert(count);
    candidates.push_back(found);
  }
  const Communities apart{singletons(mixed.graph.nodes()), sweep.back().resolution};
  for (const std::size_t count : counts_to_try(most)) {
    if (counts.contains(count)) continue;
    const auto finer = std::ranges::find_if(
        sweep, [&](const Communities& found) { return part_count(found.parts) >= count; });
    if (finer == sweep.end() && !candidates.empty()) break;
    candidates.push_back(merged(mixed, finer == sweep.end() ? apart : *finer, count));
  }
  return candidates;
}

// The best mean adjusted Rand index with a window of consecutive resolutions.
double persistence(const Partition& parts, const std::vector<Communities>& sweep) {
  std::vector<double> agreements;
  agreements.reserve(sweep.size());
  for (const Communities& found : sweep)
    agreements.push_back(metrics::adjusted_rand(parts, found.parts));
  double best = 0;
  for (auto first = agreements.begin(); first + window <= agreements.end(); ++first) {
    best = std::max(best, std::accumulate(first, first + window, 0.0) / window);
  }
  return best;
}

struct Merit {
  double count = 0, persistence = 0;
  double clarity = 0;  // the score without the coverage and the discount
  double score = 0;
};

// The discount settles the scale. It would also merge the closest two of ten real clusters, so the
// numbers just above its choice are discounted no more than that choice. Nor is a finer partition
// that stays the same throughout its window.
void favour_few(std::span<Merit> merits, std::size_t rows) {
  // Nearly any data can be cut in two or three. So up to six clusters are equals, given the rows.
  const double equals = std::min(static_cast<double>(rows) / 25, 6.0);
  const auto discount = [&](double count) { return 20 / (20 + std::max(count, equals)); };
  const auto discounted = [&](const Merit& own) { return own.score * discount(own.count); };
  const double scale = std::ranges::max(merits, {}, discounted).count;
  for (Merit& own : merits) {
    const bool spared = own.count <= 1.3 * scale || own.persistence > 0.99;
    own.score *= discount(spared ? std::min(own.count, scale) : own.count);
  }
}

// The clearest partition that is much coarser than the chosen one, and the clearest that is much
// finer, where they are about as clear and are peaks of their own. Tiny clusters always look clear.
Rows rivals_of(std::size_t chosen, std::span<const Merit> merits, std::size_t rows) {
  Rows rivals;
  for (const bool finer : {false, true}) {
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < merits.size(); ++i) {
      const Merit& own = merits[i];
      if (8 * own.count > static_cast<double>(rows)) continue;
      const double ratio = own.count / merits[chosen].count;
      const bool is_peak = std::ranges::none_of(merits, [&](const Merit& other) {
        return std::abs(other.count - own.count) <= std::max(1.0, own.count / 4) &&
               other.clarity > own.clarity;
      });
      const double bar = best ? merits[*best].clarity : about_as_good * merits[chosen].clarity;
      if ((finer ? ratio : 1 / ratio) >= 1.5 && is_peak && own.clarity > bar) best = i;
    }
    if (best) rivals.push_back(*best);
  }
  return rivals;
}

}  // namespace

CountChoice choose_count(const MixedGraph& mixed, const Spaces& spaces, Random random,
                         const Run& run) {
  const std::size_t rows = mixed.node_of_row.size();
  const std::size_t most = std::min(
      std::clamp<std::size_t>(rows / least_mean_size, 2, most_clusters), mixed.graph.nodes());
  const std::vector<Communities> sweep = sweep_resolutions(mixed.graph, random, run);
  std::vector<Communities> candidates = candidates_from(sweep, mixed, most);
  if (candidates.empty()) return {{}, {Partition(mixed.graph.nodes())}};

  const Rows nodes = items_at<std::size_t>(
      mixed.node_of_row, sample_rows(row_range(0, rows), most_compared, Random(0)));
  const Buffer distances =
      spaces.distances(linalg::copy_rows(mixed.node_points, nodes), spaces.all().size());
  std::vector<Merit> merits(candidates.size());
  parallel_for(run, "choosing the number of clusters", merits.size(), [&](std::size_t i) {
    const Partition& parts = candidates[i].parts;
    const std::size_t count = part_count(parts);
    Merit& own = merits[i] = {static_cast<double>(count), persistence(parts, sweep)};
    // A cut into k equal parts at random would also cover 1 / k of the graph.
    own.clarity = silhouette(distances, items_at<int>(parts, nodes), count) * own.persistence *
                  std::sqrt(1 - 1 / own.count);
    own.score = own.clarity * modularity(mixed.graph, parts, 0);
  });
  favour_few(merits, rows);

  CountChoice choice;
  Rows order = row_range(0, merits.size());
  std::ranges::stable_sort(
      order, {}, [&](std::size_t i) { return std::pair(merits[i].count, -merits[i].score); });
  for (const std::size_t i : order) {
    const std::size_t count = part_count(candidates[i].parts);
    if (choice.scores.empty() || choice.scores.back().clusters < count)
      choice.scores.push_back({count, merits[i].score});
  }
  const std::size_t best =
      std::ranges::max(order, {}, [&](std::size_t i) { return merits[i].score; });
  choice.best = candidates[best];
  for (const std::size_t rival : rivals_of(best, merits, rows))
    choice.rivals.push_back(items_at<int>(candidates[rival].parts, mixed.node_of_row));
  return choice;
}

void tell_of_rival(const Partition& chosen, const Partition& rival, const Run& run) {
  const bool is_finer = part_count(rival) > part_count(chosen);
  const Partition &fine = is_finer ? rival : chosen, &coarse = is_finer ? chosen : rival;
  std::vector shared(part_count(fine), std::vector<std::size_t>(part_count(coarse)));
  for (std::size_t row = 0; row < fine.size(); ++row) ++shared[fine[row]][coarse[row]];
  std::vector<Rows> children(part_count(coarse));
  std::size_t nested = 0;
  for (std::size_t child = 0; child < shared.size(); ++child) {
    const auto parent = std::ranges::max_element(shared[child]);
    nested += *parent;
    children[parent - shared[child].begin()].push_back(child);
  }
  std::vector<std::string> changes;
  for (std::size_t parent = 0; parent < children.size(); ++parent) {
    if (children[parent].size() < 2) continue;
    changes.push_back(is_finer ? fmt::format("{} splits in {}", parent, children[parent].size())
                               : fmt::format("{} join", fmt::join(children[parent], "+")));
  }
  note(run,
       "{} clusters are about as clear as these {}, and nest with them for {}% of the samples: {}",
       part_count(rival), part_count(chosen), 100 * nested / fine.size(), fmt::join(changes, ", "));
}

}  // namespace manyview::cluster
