#include "features/related_rows.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/messages.hpp"
#include "base/thread_pool.hpp"
#include "dataset/twins.hpp"
#include "features/near_copies.hpp"

namespace manyview::features {
namespace {

using dataset::EncodedLabels;

constexpr std::size_t least_groups = 10;

// Disjoint sets of rows, each named by one of its rows.
class Merger {
 public:
  Merger(std::size_t rows, const std::vector<int>& groups) : parents_(rows) {
    std::iota(parents_.begin(), parents_.end(), 0);
    std::map<int, int> firsts;
    for (std::size_t row = 0; row < groups.size(); ++row) {
      if (groups[row] != EncodedLabels::none)
        parents_[row] = firsts.try_emplace(groups[row], row).first->second;
    }
  }

  int find(std::size_t row) {
    auto at = static_cast<int>(row);
    while (parents_[at] != at) at = parents_[at] = parents_[parents_[at]];
    return at;
  }

  struct Merged {
    std::size_t count = 0;
    std::pair<std::size_t, std::size_t> example{SIZE_MAX, 0};  // numbered from 1
  };

  Merged merge(std::span<const Rows> sets) {
    Merged merged;
    for (const Rows& set : sets) {
      for (const std::size_t row : set) {
        const int first = find(set.front()), own = find(row);
        if (first == own) continue;
        parents_[own] = first;
        ++merged.count;
        merged.example = std::min(merged.example,
                                  {std::min(set.front(), row) + 1, std::max(set.front(), row) + 1});
      }
    }
    return merged;
  }

  // Whether folds can still be made of these rows.
  bool leaves_enough(const Rows& rows) {
    std::vector<std::size_t> sizes(parents_.size());
    for (const std::size_t row : rows) ++sizes[find(row)];
    return sizes.size() - std::ranges::count(sizes, 0) >= least_groups &&
           2 * std::ranges::max(sizes) <= rows.size();
  }

 private:
  std::vector<int> parents_;
};

// A set that holds most of a class is that class, and one of a tenth of all rows is a site or a
// filled-in value. New rows will be like those.
std::vector<Rows> replicates_in(const dataset::TrainingData& data, std::size_t view,
                                const EncodedLabels& strata, const Rows& labelled) {
  const dataset::CheckedTable& table = data.tables[view];
  const Rows rows = dataset::rows_in_any(data.tables, {&view, 1}, labelled);
  std::vector<Rows> sets = dataset::find_twins({&table, 1}, rows, false);
  if (!data.mostly_zeros[view]) {
    std::ranges::move(find_near_copies(table.values, data.schema[view], rows),
                      std::back_inserter(sets));
  }
  const std::vector<std::size_t> sizes = strata.counts();
  std::erase_if(sets, [&](const Rows& set) {
    const int own = strata.codes[set.front()];
    const std::size_t alike =
        std::ranges::count(set, own, [&](std::size_t row) { return strata.codes[row]; });
    return (alike > 1 && 2 * alike > sizes[own]) || least_groups * set.size() > labelled.size();
  });
  return sets;
}

}  // namespace

void group_related(const dataset::TrainingData& data, const EncodedLabels& strata, Kinship kinship,
                   std::vector<int>& groups, const Run& run) {
  Rows labelled = data.rows;
  std::erase_if(labelled,
                [&](std::size_t row) { return strata.codes[row] == EncodedLabels::none; });
  const std::size_t views = kinship == Kinship::replicates ? data.tables.size() : 0;
  std::vector<std::vector<Rows>> sets(1 + views);
  parallel_for(run, "looking for related rows", sets.size(), [&](std::size_t at) {
    sets[at] = at == 0 ? dataset::find_twins(data.tables, labelled, true)
                       : replicates_in(data, at - 1, strata, labelled);
  });
  Merger merger(strata.codes.size(), groups);
  bool has_merged = false;
  for (std::size_t at = 0; at < sets.size(); ++at) {
    if (sets[at].empty()) continue;
    Merger tried = merger;
    const auto [count, example] = tried.merge(sets[at]);
    if (count == 0) continue;
    const std::string found = fmt::format(
        "samples that {}: {}, such as number {} and number {}",
        at == 0 ? "repeat another in every view"
                : fmt::format("repeat another in '{}', or nearly", data.schema[at - 1].name),
        count, example.first, example.second);
    if (!tried.leaves_enough(labelled)) {
      warn(run,
           "{}; they link too many samples to be kept in one fold, so held-out scores may be too "
           "high: {}",
           found,
           at == 0 ? "remove the copies" : "give the groups that new samples will not share");
      continue;
    }
    if (at == 0)
      warn(run, "{}; copies are kept in one fold, but remove any that are not meant", found);
    if (at > 0)
      note(run, "{}; they are kept in one fold, unless you give groups of your own", found);
    merger = std::move(tried);
    has_merged = true;
  }
  if (!has_merged) return;
  groups.resize(strata.codes.size());
  for (std::size_t row = 0; row < groups.size(); ++row) groups[row] = merger.find(row);
}

}  // namespace manyview::features
