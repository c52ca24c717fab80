#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "cmib/bottleneck_stage.hpp"
#include "cmib/neighbour_stage.hpp"
#include "cmib/shared_stage.hpp"
#include "cmib/specific_stage.hpp"
#include "fusion/weights.hpp"
#include "kernels/target.hpp"
#include "linalg/points.hpp"
#include "outcome/classes/link.hpp"
#include "smdc/joint_trainer.hpp"
#include "supervised/train.hpp"
#include "support/planted.hpp"

namespace manyview::testing {
namespace {

constexpr std::size_t rows = 12;
using Parameters = std::vector<nn::Trainable*>;

Parameters parameters_of(std::initializer_list<std::span<nn::Learner>> groups, std::size_t layers) {
  Parameters found;
  for (const std::span<nn::Learner> learners : groups) {
    for (nn::Learner& learner : learners) {
      for (std::size_t depth = 0; depth < layers; ++depth) {
        found.insert(found.end(), {&learner.weights(depth), &learner.affine(depth)});
      }
    }
  }
  return found;
}

// A step at the rate 0 moves nothing, and leaves (1 − β₁) · gradient in Adam's first moment. Each
// copy of a stage repeats its random draws.
template <class Stage, class Find>
void expect_gradients(Stage stage, const Find& parameters) {
  Random random(5);
  for (nn::Trainable* tensor : parameters(stage)) {  // a bias of 0 can sit on a ReLU's corner
    for (float& value : tensor->value.row(0)) value += 0.1F * random.normal();
  }
  const Rows batch = row_range(0, rows);
  const nn::Step still{batch, 10, 0, {}};
  for (const std::string_view target : kernels::available_targets()) {
    kernels::use_target(target);
    Stage stepped = stage;
    const double here = stepped.step(still);
    for (std::size_t p = 0; const nn::Trainable* tensor : parameters(stepped)) {
      const auto loss_at = [&](std::size_t i, std::size_t j, float offset) {
        Stage moved = stage;
        parameters(moved)[p]->value[i][j] += offset;
        return moved.step(still);
      };
      const std::size_t cols = tensor->value.cols();
      const std::size_t cells = tensor->value.rows() * cols;
      for (std::size_t cell = 0; cell < cells; cell += 1 + cells / 12) {
        const std::size_t i = cell / cols, j = cell % cols;
        const double analytic = tensor->mean[i][j] / (1 - kernels::adam_beta1);
        // A long step may cross a ReLU's corner, and a short one drowns in rounding. Beside a
        // corner, only one side is smooth.
        double error = INFINITY;
        for (const float h : {1e-2F, 3e-3F, 1e-3F, 5e-4F, 2e-4F}) {
          const double above = loss_at(i, j, h), below = loss_at(i, j, -h);
          for (const double rise : {(above - below) / 2, above - here, here - below})
            error = std::min(error, std::abs(rise / h - analytic));
        }
        EXPECT_LE(error, 2e-4 + 0.02 * std::abs(analytic))
            << target << ", tensor " << p << " at " << i << ", " << j << ": " << analytic;
      }
      ++p;
    }
  }
  kernels::use_target(kernels::available_targets().front());
}

// A dense view that two samples lack, and a sparse one.
Views mixed_views() {
  Rows kept = row_range(0, rows);
  kept[1] = kept[6] = Matrix::absent;
  std::vector<float> words(rows * 100);
  for (std::size_t i = 0; i < words.size(); i += 13) words[i] = static_cast<float>(1 + i % 4);
  return {{"dense", planted_view("", rows, 5, 2, Random(1)).values.select_rows(kept)},
          {"words", Matrix(rows, 100, words)}};
}

std::vector<features::Features> each_kind_of_input(const supervised::Training& problem) {
  const auto part = [&](std::size_t v, features::Scale scale) {
    return features::Features::Part{
        v, features::Scaler::fit(scale, problem.data.tables[v].values, problem.labelled,
                                 features::encode_columns(problem.data.schema[v]))};
  };
  return {{{part(1, features::Scale::unit_rows)}},
          {{part(0, features::Scale::ranks), part(1, features::Scale::z_scores)}},
          {{part(0, features::Scale::z_scores)}}};
}

TEST(Gradient, ThePapersLoss) {
  const supervised::Training problem(
      mixed_views(), classes_of(planted_labels(rows)),
      {.preset = Preset::paper, .hidden = {70}, .activation = Activation::softplus}, {});
  ThreadPool workers(1);
  Random random(2);
  expect_gradients(
      smdc::JointTrainer(problem, problem.options, each_kind_of_input(problem), random, workers),
      [](smdc::JointTrainer& copy) {
        Parameters found = parameters_of({copy.learners()}, 2);
        for (smdc::OutputNorm& norm : copy.norms()) found.push_back(&norm.affine());
        return found;
      });
}

TEST(Gradient, TheDefaultLossThroughDropoutAndTwoLayers) {
  Labels labels = planted_labels(rows);
  labels[0] = labels[1];
  const supervised::Training problem(mixed_views(), classes_of(labels),
                                     {.class_weight = {.balanced = true}}, {});
  ThreadPool workers(1);
  Random random(2);
  for (const features::Features& input : each_kind_of_input(problem)) {
    const nn::Shape shape{input.width(), {9, 7}, 3, true, 0.2F};
    expect_gradients(
        experts::NetworkTrainer(problem, shape, input, 0.15F, random, workers),
        [](experts::NetworkTrainer& copy) { return parameters_of({copy.learners()}, 3); });
  }
}

class EmbedderGradient : public ::testing::Test {
 protected:
  Buffer points(std::size_t cols) {
    return to_buffer(planted_view("", rows, cols, 1, Random(cols)).values);
  }

  dataset::TrainingData data = dataset::prepare_training(mixed_views());
  cmib::Problem problem{
      data, cmib::make_recipe({.hidden = {10}, .dim = 4, .shared_dim = 3, .beta = 0.3}, data)};
  ThreadPool workers{1};
};

TEST_F(EmbedderGradient, H) {
  cmib::SharedStage stage(problem, Random(3), workers);
  stage.shared().value = points(3);
  expect_gradients(stage, [](cmib::SharedStage& copy) {
    Parameters all = parameters_of({copy.decoders()}, 2);
    all.push_back(&copy.shared());
    return all;
  });
}

TEST_F(EmbedderGradient, S) {
  expect_gradients(cmib::SpecificStage(problem, Random(3), workers), [](cmib::SpecificStage& copy) {
    return parameters_of({copy.encoders(), copy.decoders()}, 2);
  });
}

TEST_F(EmbedderGradient, Z) {
  const Buffer shared = points(3);
  Buffer specific = points(2 * problem.recipe.code_dim);
  for (std::size_t i = 0; i < rows; ++i) linalg::to_unit_length(specific.row(i));
  expect_gradients(cmib::BottleneckStage(problem, shared, specific, Random(3), workers),
                   [](cmib::BottleneckStage& copy) {
                     return parameters_of({copy.posterior().encoders(), copy.decoders()}, 2);
                   });
}

TEST_F(EmbedderGradient, Neighbours) {
  const Buffer z = points(4);
  const linalg::Neighbours neighbours = linalg::exact_neighbours(z, 3, {});
  expect_gradients(
      cmib::NeighbourStage(problem.recipe, z, z, neighbours, Random(3), workers),
      [](cmib::NeighbourStage& copy) { return parameters_of({{&copy.head(), 1}}, 2); });
}

TEST(Gradient, ThePoolByItsWeights) {
  const supervised::Training problem(mixed_views(), classes_of(planted_labels(rows)), {}, {});
  Random random(4);
  fusion::OutOfFold predictions{*problem.target, problem.labelled};
  for (std::size_t i = 0; i < rows; ++i) predictions.importance.push_back(0.5F + random.uniform());
  std::array<Buffer, 3> opinions;
  Buffer trust(3, rows);
  for (std::size_t e = 0; e < 3; ++e) {
    opinions[e] = to_buffer(planted_view("", rows, 3, 1, Random(e)).values);
    for (float& value : trust.row(e)) value = random.uniform();
    predictions.opinions.push_back(opinions[e]);
    predictions.trust.emplace_back(trust.row(e));
  }
  const std::vector<float> weights = {0.2F, 0.7F, 0.4F};
  std::vector<float> gradient(3);
  for (const fusion::Compensation compensation :
       {fusion::Compensation{0.5F}, {0.9F}, {0.1F, true}}) {
    predictions.compensation = compensation;
    predictions.loss(weights, gradient);
    for (std::size_t e = 0; e < 3; ++e) {
      std::vector<float> above = weights, below = weights;
      above[e] += 0.005F;
      below[e] -= 0.005F;
      EXPECT_NEAR(gradient[e], (predictions.loss(above) - predictions.loss(below)) / 0.01, 1e-3);
    }
  }
}

void expect_gradient_of_opinions(experts::Form form) {
  const outcome::ClassLink link(Activation::exp, {0.2F, 0.3F, 0.5F});
  const Buffer outputs = to_buffer(planted_view("", rows, 3, 4, Random(1)).values);
  const Buffer direction = to_buffer(planted_view("", rows, 3, 0, Random(2)).values);
  Buffer gradient = direction;
  link.to_output_gradient(form, outputs, gradient);
  for (std::size_t cell = 0; cell < 3 * rows; ++cell) {
    const std::size_t i = cell / 3, k = cell % 3;
    const auto value_at = [&](float offset) {
      Buffer moved = outputs;
      moved[i][k] += offset;
      link.to_opinions(form, moved, moved);
      return kernels::dot(moved.row(i), direction.row(i));
    };
    EXPECT_NEAR(gradient[i][k], (value_at(0.01F) - value_at(-0.01F)) / 0.02F, 1e-3);
  }
}

TEST(Gradient, AnOpinionByItsOutputs) {
  expect_gradient_of_opinions(experts::Form::network);
  expect_gradient_of_opinions(experts::Form::score);
}

TEST(Gradient, ThePoolsLossByItsScores) {
  const supervised::Training problem(mixed_views(), classes_of(planted_labels(rows)), {}, {});
  const Buffer scores = to_buffer(planted_view("", rows, 3, 1, Random(1)).values);
  Buffer gradient = scores, curvature = scores;
  problem.target->derivatives(problem.labelled, scores, gradient, curvature);
  for (std::size_t cell = 0; cell < 3 * rows; ++cell) {
    const std::size_t i = cell / 3, k = cell % 3;
    const auto loss_at = [&](float offset) {
      std::vector<float> moved(scores[i], scores[i] + 3), unused(3);
      moved[k] += offset;
      return problem.target->pool_loss(i, moved, unused);
    };
    EXPECT_NEAR(gradient[i][k], (loss_at(0.05F) - loss_at(-0.05F)) / 0.1, 1e-3);
    EXPECT_NEAR(curvature[i][k], (loss_at(0.05F) - 2 * loss_at(0) + loss_at(-0.05F)) / 0.0025,
                2e-3);
  }
}

}  // namespace
}  // namespace manyview::testing
