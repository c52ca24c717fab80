// Some steps carry on without a training whose input is refused. A lack of memory must end them.

#include <gmock/gmock.h>

#include <memory>

#include "manyview/manyview.hpp"
#include "support/planted.hpp"

namespace manyview::testing {
namespace {

Cohort small_cohort() {
  return {{planted_view("a", 60, 4, 4, Random(1))}, classes_of(planted_labels(60))};
}

// Petabytes, which are refused before any is asked for.
TrainOptions vast_networks() { return {.hidden = std::vector<std::size_t>(100'000, 65'536)}; }

// Fails in every training of the views that starts once the stage `after` has been seen.
template <class Failure>
Run failing(const std::string& after = {}) {
  const auto armed = std::make_shared<bool>(after.empty());  // among the copies of the run
  return {.threads = 1, .on_progress = [=](const Progress& at) {
            *armed = *armed || at.stage == after;
            if (*armed && at.stage == "training each view") throw Failure("planted");
            return true;
          }};
}

TEST(LackOfMemory, EndsTrainingAndEvaluation) {
  EXPECT_THROW((void)SupervisedModel::train(small_cohort(), vast_networks()), OutOfMemory);
  EXPECT_THROW((void)evaluate(small_cohort(), vast_networks()), OutOfMemory);
}

TEST(LackOfMemory, IsNeitherARefusedFoldNorAnUnscoredPermutation) {
  const EvaluationOptions options{.folds = 2, .repeats = 1, .permutations = 1};
  for (const std::size_t job : {0, 2}) {  // a fold, and the permutation
    EXPECT_THROW((void)evaluation_job(small_cohort(), vast_networks(), options, {}, job),
                 OutOfMemory);
  }
}

TEST(LackOfMemory, EndsAPanelsFolds) {
  const auto train = [](const manyview::Run& run) {
    return SupervisedModel::train(small_cohort(), {.hidden = {8}, .panel = 3}, run);
  };
  EXPECT_FALSE(train(failing<InputError>("choosing the panel")).summary().score);
  EXPECT_THROW(train(failing<OutOfMemory>("choosing the panel")), OutOfMemory);
}

TEST(LackOfMemory, EndsTheAuditOfLabels) {
  EXPECT_THAT(audit(small_cohort(), {}, failing<InputError>()).unchecked,
              ::testing::Contains("Wrong labels: planted."));
  EXPECT_THROW((void)audit(small_cohort(), {}, failing<OutOfMemory>()), OutOfMemory);
}

}  // namespace
}  // namespace manyview::testing
