#include "supervised/recipe.hpp"

#include <gmock/gmock.h>

#include <array>

#include "cohort.hpp"
#include "manyview/evaluate.hpp"
#include "manyview/model_file.hpp"
#include "options/list.hpp"
#include "store/safetensors.hpp"
#include "supervised/train.hpp"
#include "support/graded.hpp"

namespace manyview::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::size_t a_number = 0;  // in place of the count of classes

struct Size {
  std::size_t labelled = 0;
  std::size_t classes = 3;
  std::size_t columns = 10;
  std::size_t unlabelled = 0;
};

supervised::CohortSize measured(const Views& views, const SampleInfo& info) {
  const supervised::Training training(views, info, {}, {});
  return {training.data, *training.outcomes, info.groups};
}

Recipe recipe_for(const Size& given, TrainOptions& options) {
  static const supervised::CohortSize any = measured(cohort(9, 1), classes_of(planted_labels(9)));
  supervised::CohortSize size = any;
  size.labelled = size.telling = given.labelled;
  size.unlabelled = given.unlabelled;
  size.classes = given.classes;
  size.columns = given.columns;
  return supervised::choose_recipe(size, options);
}

Recipe recipe_for(const Size& size) {
  TrainOptions options;
  return recipe_for(size, options);
}

// The width, the batch size and the epochs.
using Networks = std::array<std::size_t, 3>;

Networks networks_for(const Size& size, TrainOptions options = {}) {
  (void)recipe_for(size, options);
  return {options.hidden.front(), *options.batch_size, *options.epochs};
}

auto fields_of(const Recipe& recipe) {
  return std::tuple(recipe.view_experts, recipe.joined_experts, recipe.refits, recipe.embeds,
                    recipe.race_share);
}

TEST(Recipe, TheSizeCountsLabelsClassesAndTheMeanWidth) {
  Labels labels = planted_labels(40);
  labels.resize(100);
  const supervised::CohortSize size = measured(cohort(100, 1), classes_of(labels));
  EXPECT_EQ(size.labelled, 40);
  EXPECT_EQ(size.unlabelled, 60);
  EXPECT_EQ(size.classes, 3);
  EXPECT_EQ(size.columns, (12 + 20 + 30) / 3);
  const Graded data(50, 1);
  EXPECT_EQ(measured(data.views, data.measured()).classes, a_number);
  EXPECT_EQ(measured(data.views, data.followed()).classes, a_number);
}

TEST(Recipe, KernelsServeFewRowsAndNetworksMany) {
  const Labels kernel = {"linear", "kernel", "trees"}, network = {"linear", "network", "trees"};
  EXPECT_EQ(recipe_for({2500, a_number}).view_experts, kernel);
  EXPECT_EQ(recipe_for({2501, a_number}).view_experts, network);
  EXPECT_EQ(recipe_for({2500}).view_experts, (Labels{"network", "trees"}));
  EXPECT_EQ(recipe_for({2500, a_number}).joined_experts, kernel);
  EXPECT_EQ(recipe_for({2501, a_number}).joined_experts, network);
  EXPECT_EQ(recipe_for({2500}).joined_experts,
            (Labels{"linear", "kernel", "trees", "discriminant"}));
  EXPECT_EQ(recipe_for({2501}).joined_experts, network);
}

TEST(Recipe, FewRowsKeepTheMembersOfTheirFolds) {
  EXPECT_FALSE(recipe_for({499}).refits);
  EXPECT_TRUE(recipe_for({500}).refits);
  EXPECT_FALSE(recipe_for({1999, a_number}).refits);
  EXPECT_TRUE(recipe_for({2000, a_number}).refits);
}

TEST(Recipe, ManyRowsNeedFewerFoldsUnlessTheyAreGroupedOrAClassIsRare) {
  EXPECT_EQ(recipe_for({1999}).folds, 4);
  EXPECT_EQ(recipe_for({2000}).folds, 3);
  EXPECT_EQ(recipe_for({3000}).folds, 2);
  EXPECT_EQ(recipe_for({6000}).folds, 1);
  const Views views = cohort(300, 1);
  SampleInfo info = classes_of(planted_labels(300));
  EXPECT_EQ(measured(views, info).telling, 300);
  std::fill_n(info.labels.begin(), 294, "common");
  EXPECT_EQ(measured(views, info).telling, 3 * 6);
  for (std::size_t row = 0; row < 300; ++row) info.groups.push_back(std::to_string(row % 10));
  EXPECT_EQ(measured(views, info).telling, 10);
}

TEST(Recipe, IsAsAccurateOnBothSidesOfEachSwitch) {
  const Graded test(2000, 2);
  for (const std::size_t first : {500, 750, 2000, 2501, 3000, 6000}) {
    for (const std::size_t rows : {first - 1, first}) {
      const Graded train(rows, 1);
      const Predictions numbers = Regressor::train(train.views, train.values).predict(test.views);
      const auto square = [&](const Prediction& p, auto i) {
        return std::pow(p.value - test.signal[i], 2);
      };
      EXPECT_LT(mean_over(numbers, square), 0.01) << rows;
      Labels signs;
      for (const double value : train.values) signs.emplace_back(value > 0 ? "1" : "0");
      const auto is_right = [&](const Prediction& p, auto i) {
        return (p.label == 1) == (test.signal[i] > 0) ? 1.0 : 0.0;
      };
      EXPECT_GT(mean_over(Classifier::train(train.views, signs).predict(test.views), is_right),
                0.95)
          << rows;
    }
  }
}

TEST(Recipe, AnEmbeddingNeedsFiftyUnlabelledRowsAndAsManyAsTheLabelled) {
  EXPECT_FALSE(recipe_for({.labelled = 20, .unlabelled = 49}).embeds);
  EXPECT_TRUE(recipe_for({.labelled = 20, .unlabelled = 50}).embeds);
  EXPECT_FALSE(recipe_for({.labelled = 300, .unlabelled = 299}).embeds);
  EXPECT_TRUE(recipe_for({.labelled = 300, .unlabelled = 300}).embeds);
}

TEST(Recipe, TheRaceEndsAfterTwoHundredRows) {
  EXPECT_EQ(recipe_for({199}).race_share, 1);
  EXPECT_EQ(recipe_for({200}).race_share, 1);
  EXPECT_DOUBLE_EQ(recipe_for({201}).race_share, 200.0 / 201);
  EXPECT_EQ(recipe_for({800}).race_share, 0.25);
}

TEST(Recipe, MoreRowsGetFewerEpochs) {
  EXPECT_EQ(networks_for({749}), (Networks{256, 128, 80}));
  EXPECT_EQ(networks_for({750}), (Networks{256, 128, 40}));
  EXPECT_EQ(networks_for({25'000}), (Networks{256, 128, 40}));
  EXPECT_EQ(networks_for({25'001}), (Networks{256, 128, 39}));
  EXPECT_EQ(networks_for({200'000}), (Networks{256, 128, 5}));
  EXPECT_EQ(networks_for({5'000'000}), (Networks{256, 128, 4}));
  EXPECT_EQ(networks_for({749, a_number, 600}), (Networks{256, 128, 80}));
  EXPECT_EQ(networks_for({750, a_number, 600}), (Networks{256, 128, 40}));
}

TEST(Recipe, FewRowsOfWideViewsGetSmallNetworksAndAsManySteps) {
  EXPECT_EQ(networks_for({480, 10, 600}), (Networks{64, 32, 20}));
  EXPECT_EQ(networks_for({480, 10, 600}, {.batch_size = 128}), (Networks{64, 128, 80}));
  EXPECT_EQ(networks_for({480, 68, 600}), (Networks{256, 128, 80})) << "many classes";
  EXPECT_EQ(networks_for({480, 10, 40}), (Networks{256, 128, 80})) << "narrow views";
  EXPECT_EQ(networks_for({4000, 10, 4000}), (Networks{128, 64, 16})) << "no more steps";
}

TEST(Recipe, NetworksWidenAtEachSwitch) {
  EXPECT_EQ(networks_for({749, 3, 600}), (Networks{64, 32, 23}));
  EXPECT_EQ(networks_for({750, 3, 600}), (Networks{128, 64, 23}));
  EXPECT_EQ(networks_for({2999, 3, 600}), (Networks{128, 64, 20}));
  EXPECT_EQ(networks_for({599, 3, 100}), (Networks{64, 32, 22}));
  EXPECT_EQ(networks_for({600, 3, 100}), (Networks{256, 128, 80})) << "six rows for each column";
  EXPECT_EQ(networks_for({599, 3, 100, 599}), (Networks{256, 128, 80})) << "an embedding";
}

TEST(Recipe, ThePresetFillsOnlyWhatIsNotSet) {
  TrainOptions filled = options::completed(TrainOptions{.preset = Preset::paper, .epochs = 7});
  EXPECT_EQ(fields_of(recipe_for({100, 2, 500}, filled)), fields_of({}));
  EXPECT_EQ(filled.epochs, 7U);
  EXPECT_EQ(filled.batch_size, 128U);
  EXPECT_EQ(filled.kl_weight, 1);
  EXPECT_FALSE(filled.learning_rate);
}

TEST(Recipe, NamedExpertsServeAtAnySize) {
  TrainOptions options;
  options.experts = {"linear", "kernel"};
  for (const std::size_t rows : {30, 50'000}) {
    const Recipe recipe = recipe_for({rows}, options);
    EXPECT_EQ(recipe.view_experts, options.experts);
    EXPECT_EQ(recipe.joined_experts, options.experts);
    EXPECT_EQ(recipe.refits, rows > 500);
  }
}

TEST(Recipe, ComesBackFromAModelFileAndIsDescribed) {
  const Model saved =
      Classifier::train({cohort(500, 1)[0]}, planted_labels(500), {.epochs = 2, .hidden = {8}});
  const Classifier model(from_bytes(to_bytes(saved)));
  EXPECT_EQ(
      fields_of(model.summary().recipe),
      fields_of(
          {{"network", "trees"}, {"linear", "kernel", "trees", "discriminant"}, true, false, 0.4}));
  EXPECT_THAT(describe(model, Style::json),
              HasSubstr(R"("recipe":{"view_experts":["network","trees"],)"
                        R"("joined_experts":["linear","kernel","trees","discriminant"],)"
                        R"("folds":4,)"
                        R"("refits":true,"embeds":false,"race_share":0.4})"));
  EXPECT_THAT(describe(model), ContainsRegex("joined_experts +linear,kernel,trees"));
}

TEST(Recipe, AnEmbeddingIsRememberedAndThePaperHasNoRecipe) {
  Labels few = planted_labels(30);
  few.resize(90);
  const auto reopened = [&](Preset preset) {
    return Classifier(
        from_bytes(to_bytes(Classifier::train(cohort(90, 1), few, {preset, 0, 2, 16, 0.01, {4}}))));
  };
  EXPECT_EQ(
      fields_of(reopened(Preset::recommended).summary().recipe),
      fields_of(
          {{"network", "trees"}, {"linear", "kernel", "trees", "discriminant"}, false, true, 1}));
  const Classifier paper = reopened(Preset::paper);
  EXPECT_EQ(fields_of(paper.summary().recipe), fields_of({}));
  EXPECT_THAT(describe(paper), Not(HasSubstr("recipe")));
}

supervised::Model first_fold(std::size_t rows, const TrainOptions& options) {
  const Cohort whole({cohort(rows, 1)[0]}, classes_of(planted_labels(rows)));
  const store::Archive job = store::decode(evaluation_job(whole, options, {}, {}, 0));
  return supervised::Model::load(store::Reader(job).in("model"));
}

TEST(Recipe, OfTheWholeCohortIsFollowedByEachFold) {
  for (const auto panel : {std::optional<std::size_t>(), {3}}) {
    const TrainOptions options{.epochs = 2, .hidden = {8}, .panel = panel};
    const TrainingSummary fold = first_fold(500, options).summary;
    EXPECT_NEAR(fold.labelled_rows, 400, 2);
    EXPECT_TRUE(fold.recipe.refits);
    EXPECT_EQ(fold.recipe.race_share, 0.4);
    EXPECT_FALSE(first_fold(499, options).summary.recipe.refits);
  }
}

// 72 rows are six for each of the 12 columns, and a fold has fewer.
TEST(Recipe, AFoldsNetworksAreThoseOfTheWholeCohort) {
  EXPECT_EQ(first_fold(72, {}).options.hidden, std::vector<std::size_t>{256});
  EXPECT_EQ(first_fold(71, {}).options.hidden, std::vector<std::size_t>{64});
}

}  // namespace
}  // namespace manyview::testing
