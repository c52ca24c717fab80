#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>

#include "cmib/bottleneck_stage.hpp"
#include "cmib/shared_stage.hpp"
#include "cmib/specific_stage.hpp"
#include "manyview/classifier.hpp"
#include "smdc/joint_trainer.hpp"
#include "supervised/train.hpp"
#include "support/graded.hpp"

// The sanitizers bring their own operator new, and Windows has no aligned_alloc.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) && !defined(_WIN32)

static std::atomic<std::size_t> allocations = 0;

void* operator new(std::size_t size, std::align_val_t alignment) {
  ++allocations;
  const auto unit = static_cast<std::size_t>(alignment);
  return std::aligned_alloc(unit, (size / unit + 1) * unit);
}
void* operator new(std::size_t size) { return operator new(size, std::align_val_t{16}); }
[[gnu::noinline]] void operator delete(void* pointer) noexcept { std::free(pointer); }
void operator delete(void* pointer, std::size_t) noexcept { operator delete(pointer); }
void operator delete(void* pointer, std::align_val_t) noexcept { operator delete(pointer); }

namespace manyview::testing {
namespace {

template <class Call>
std::size_t allocations_once_warm(const Call& call) {
  call(0);
  const std::size_t before = allocations;
  EXPECT_GT(before, 0U);
  for (std::size_t i = 1; i < 4; ++i) call(i);
  return allocations - before;
}

template <class Stage>
std::size_t allocations_in_steps(Stage stage) {
  const Rows all = row_range(0, 200);
  return allocations_once_warm([&](std::size_t i) {
    stage.step({std::span(all).subspan(20 * i, 50), 1, 1e-3, nn::adam_step(1e-3, 1)});
  });
}

Views two_views() {
  return {planted_view("a", 200, 6, 3, Random(1)), planted_view("b", 200, 90, 3, Random(2))};
}

TEST(Allocation, NoneInATrainingStep) {
  const supervised::Training labelled(two_views(), classes_of(planted_labels(200)),
                                      {.preset = Preset::paper}, {});
  const cmib::Problem problem(labelled.data, cmib::make_recipe({}, labelled.data));
  const Buffer shared(200, 32), specific(200, 64);
  ThreadPool workers(1);
  Random random(1);
  EXPECT_EQ(allocations_in_steps(
                smdc::JointTrainer(labelled, labelled.options, problem.features, random, workers)),
            0U);
  EXPECT_EQ(allocations_in_steps(experts::NetworkTrainer(labelled, {6, {16}, 3},
                                                         problem.features[0], 0, random, workers)),
            0U);
  EXPECT_EQ(allocations_in_steps(cmib::SharedStage(problem, random, workers)), 0U);
  EXPECT_EQ(allocations_in_steps(cmib::SpecificStage(problem, random, workers)), 0U);
  EXPECT_EQ(allocations_in_steps(cmib::BottleneckStage(problem, shared, specific, random, workers)),
            0U);
}

TEST(Allocation, NoneInAWarmPredictor) {
  const Views views = two_views();
  Labels few = planted_labels(60);
  few.resize(200);
  for (const Preset preset : {Preset::paper, Preset::recommended}) {
    Predictor predictor(Classifier::train(views, few, {preset, 0, 5, 32, 1e-2, {16}}));
    const auto predict = [&](std::size_t i) {
      const auto second = i == 2 ? std::span<const float>() : views[1].values.row(i);
      EXPECT_TRUE(predictor.predict({views[0].values.row(i), second}).label);
    };
    EXPECT_EQ(allocations_once_warm(predict), 0U);
  }
}

TEST(Allocation, NoneInAWarmPredictorOfAnOutcome) {
  const Graded data(120, 1);
  const auto check = [&](auto predictor) {
    const auto predict = [&](std::size_t i) {
      const auto weak = i == 2 ? std::span<const float>() : data.views[1].values.row(i);
      EXPECT_LT(predictor.predict({data.views[0].values.row(i), weak, {}}).vacuity, 1);
    };
    EXPECT_EQ(allocations_once_warm(predict), 0U);
  };
  check(RegressionPredictor(Regressor::train(data.views, data.values)));
  check(SurvivalPredictor(SurvivalModel::train(data.views, data.follow_ups)));
}

}  // namespace
}  // namespace manyview::testing

#endif
