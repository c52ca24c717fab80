#include "dataset/folds.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace manyview::dataset {
namespace {

// The labelled rows, each group's together, in the order in which they are dealt.
struct Units {
  Rows rows;
  std::vector<std::pair<std::size_t, std::size_t>> ranges;  // start in `rows`, length
};

Units make_units(const EncodedLabels& labels, std::span<const int> groups, Random& random,
                 Dealing dealing) {
  const auto group_of = [&](std::size_t row) {
    return groups.empty() ? EncodedLabels::none : groups[row];
  };
  Units units;
  for (std::size_t row = 0; row < labels.codes.size(); ++row) {
    if (labels.codes[row] != EncodedLabels::none) units.rows.push_back(row);
  }
  std::ranges::stable_sort(units.rows, {}, group_of);
  for (std::size_t at = 0; at < units.rows.size(); ++at) {
    const int group = group_of(units.rows[at]);
    if (at == 0 || group == EncodedLabels::none || group != group_of(units.rows[at - 1])) {
      units.ranges.emplace_back(at, 0);
    }
    ++units.ranges.back().second;
  }
  random.shuffle(units.ranges);
  if (dealing == Dealing::shuffled) return units;
  std::ranges::stable_sort(units.ranges, std::greater(), [](auto range) { return range.second; });
  return units;
}

}  // namespace

std::vector<Fold> stratified_folds(const EncodedLabels& labels, std::span<const int> groups,
                                   std::size_t count, Random random, Dealing dealing) {
  const Units units = make_units(labels, groups, random, dealing);
  const std::vector<std::size_t> class_sizes = labels.counts();
  std::vector<Fold> folds(std::min(count, units.ranges.size()));
  std::vector<std::vector<double>> class_shares(folds.size(),
                                                std::vector<double>(class_sizes.size()));
  const Rows fold_numbers = row_range(0, folds.size());
  for (const auto& [start, length] : units.ranges) {
    const std::span<const std::size_t> rows = std::span(units.rows).subspan(start, length);
    // A unit goes where its classes are scarcest, and on a tie to the smallest fold.
    const auto crowding = [&](std::size_t fold) {
      double share = 0;
      for (const std::size_t row : rows) share += class_shares[fold][labels.codes[row]];
      return std::pair(share, folds[fold].test.size());
    };
    const std::size_t best = std::ranges::min(fold_numbers, {}, crowding);
    for (const std::size_t row : rows) {
      const int label = labels.codes[row];
      class_shares[best][label] += 1.0 / static_cast<double>(class_sizes[label]);
      for (std::size_t fold = 0; fold < folds.size(); ++fold) {
        (fold == best ? folds[fold].test : folds[fold].train).push_back(row);
      }
    }
  }
  for (Fold& fold : folds) {
    std::ranges::sort(fold.train);
    std::ranges::sort(fold.test);
  }
  return folds;
}

}  // namespace manyview::dataset
