#include "experts/problem.hpp"

#include <iterator>

#include "base/messages.hpp"
#include "features/related_rows.hpp"

namespace manyview::experts {

void Problem::set_groups(const Labels& names, const Run& run) {
  if (!names.empty())
    dataset::require_one_a_row(names.size(), data.tables.front().present.size(), "groups");
  groups = dataset::encode_labels(names).codes;
  features::group_related(data, target->strata(),
                          names.empty() ? features::Kinship::replicates : features::Kinship::copies,
                          groups, run);
}

std::vector<dataset::Fold> Problem::folds(std::size_t count) const {
  const dataset::EncodedLabels& strata = target->strata();
  std::vector<dataset::Fold> folds = dataset::stratified_folds(strata, groups, count, Random(seed));
  if (folds.size() < 2) {
    refuse(
        "all labelled samples are in one group, so none can be held out; give at least two "
        "groups, or none");
  }
  // A class of one cannot be tested, so every fold may as well learn it.
  const std::vector<std::size_t> sizes = strata.counts();
  const auto alone = [&](std::size_t row) {
    return !is_ordered() && sizes[strata.codes[row]] == 1;
  };
  for (dataset::Fold& fold : folds) {
    if (groups.empty()) std::ranges::copy_if(fold.test, std::back_inserter(fold.train), alone);
    std::erase_if(fold.test, alone);
  }
  return folds;
}

WeightedRows Problem::sample(const Rows& rows, std::size_t most, Random random) const {
  const dataset::EncodedLabels& strata = target->strata();
  std::vector<Rows> by_stratum(strata.names.size());
  for (const std::size_t row : rows) by_stratum[strata.codes[row]].push_back(row);
  std::ranges::stable_sort(by_stratum, {}, &Rows::size);
  WeightedRows sampled;
  const double kept_share =
      std::min(1.0, static_cast<double>(most) / static_cast<double>(rows.size()));
  std::size_t left = by_stratum.size();
  for (const Rows& stratum : by_stratum) {
    const std::size_t room = most - std::min(most, sampled.rows.size());
    const Rows kept =
        sample_rows(stratum, std::max<std::size_t>(room / left, 1), random.fork(left));
    for (const std::size_t row : kept) {
      sampled.rows.push_back(row);
      sampled.weights.push_back(static_cast<float>(target->weight(row) * kept_share *
                                                   static_cast<double>(stratum.size()) /
                                                   static_cast<double>(kept.size())));
    }
    --left;
  }
  return sampled;
}

}  // namespace manyview::experts
