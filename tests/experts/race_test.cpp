#include <gtest/gtest.h>

#include "fusion/trials.hpp"
#include "supervised/train.hpp"
#include "support/planted.hpp"

namespace manyview::testing {
namespace {

// The candidates of each view alone that trained on every fold.
std::vector<std::size_t> finishers(std::size_t size, std::vector<std::string> without = {}) {
  supervised::Training problem(
      {planted_view("strong", size, 5, 3, Random(1)), planted_view("noise", size, 5, 0, Random(2))},
      classes_of(planted_labels(size)), {.epochs = 10, .hidden = {8}}, {});
  problem.without = std::move(without);
  const fusion::Trials trials = fusion::run_trials(problem, {});
  for (const fusion::Candidate* winner : trials.winners(problem))
    EXPECT_EQ(winner->expert.members.size(), trials.held_out.folds.size());
  std::vector<std::size_t> counts(2);
  for (const fusion::Candidate& candidate : trials.candidates) {
    if (candidate.expert.is_view && candidate.expert.members.size() == trials.held_out.folds.size())
      ++counts[candidate.plan.tables.front()];
  }
  return counts;
}

TEST(Race, DropsARivalOnlyWhereThereIsEnoughToChooseBy) {
  using Counts = std::vector<std::size_t>;
  EXPECT_EQ(finishers(900), (Counts{1, 2}));
  EXPECT_EQ(finishers(150), (Counts{2, 2}));
  EXPECT_EQ(finishers(900, {"racing"}), (Counts{2, 2}));
}

}  // namespace
}  // namespace manyview::testing
