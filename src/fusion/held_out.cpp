#include "fusion/held_out.hpp"

#include <map>

namespace manyview::fusion {
namespace {

constexpr std::size_t fold_count = 4;
// More would not move the weights, only cost time and memory.
constexpr std::size_t most_held_out_rows = 8000;

// A row without a label follows its group.
std::vector<std::uint8_t> folds_of_rows(const experts::Problem& problem,
                                        const std::vector<dataset::Fold>& folds) {
  const auto group_of = [&](std::size_t row) {
    return problem.groups.empty() ? dataset::EncodedLabels::none : problem.groups[row];
  };
  const auto unset = static_cast<std::uint8_t>(folds.size());
  std::vector<std::uint8_t> fold_of(problem.target->strata().codes.size(), unset);
  std::map<int, std::uint8_t> of_group;
  for (std::uint8_t fold = 0; fold < unset; ++fold) {
    for (const std::size_t row : folds[fold].test) {
      fold_of[row] = fold;
      of_group[group_of(row)] = fold;
    }
  }
  Random random = Random(problem.seed).fork(2);
  for (std::size_t row = 0; row < fold_of.size(); ++row) {
    if (fold_of[row] != unset) continue;
    fold_of[row] = static_cast<std::uint8_t>(random.below(folds.size()));
    if (group_of(row) == dataset::EncodedLabels::none) continue;
    fold_of[row] = of_group.try_emplace(group_of(row), fold_of[row]).first->second;
  }
  return fold_of;
}

}  // namespace

HeldOutRows::HeldOutRows(const experts::Problem& problem)
    : folds(problem.folds(fold_count)), fold_of(folds_of_rows(problem, folds)) {
  const Random random = Random(problem.seed).fork(1);
  const std::size_t most = most_held_out_rows / std::min(folds.size(), problem.recipe.folds);
  for (const dataset::Fold& fold : folds) {
    fold_starts.push_back(rows.size());
    if (fold_starts.size() > problem.recipe.folds) continue;
    const experts::WeightedRows sample = problem.sample(
        problem.balances_strata ? fold.test : sample_rows(fold.test, most, random), most, random);
    rows.insert(rows.end(), sample.rows.begin(), sample.rows.end());
    weights.insert(weights.end(), sample.weights.begin(), sample.weights.end());
  }
  fold_starts.push_back(rows.size());
}

HeldOutRows HeldOutRows::in_full() const {
  HeldOutRows all = *this;
  all.rows.clear();
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    all.rows.insert(all.rows.end(), folds[fold].test.begin(), folds[fold].test.end());
    all.fold_starts[fold + 1] = all.rows.size();
  }
  all.weights.assign(all.rows.size(), 1);
  return all;
}

Rows HeldOutRows::outside(std::size_t fold, Rows among) const {
  std::erase_if(among, [&](std::size_t row) { return fold_of[row] == fold; });
  return among;
}

}  // namespace manyview::fusion
