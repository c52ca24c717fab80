#include <gtest/gtest.h>

#include <cmath>

#include "experts/kind.hpp"
#include "experts/penalised.hpp"
#include "kernels/matmul.hpp"
#include "linalg/canonical.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/logistic.hpp"
#include "linalg/points.hpp"
#include "supervised/train.hpp"
#include "support/graded.hpp"

namespace manyview::testing {
namespace {

constexpr std::size_t rows = 240;

supervised::Training problem_of(std::uint64_t seed) {
  return supervised::Training({planted_view("a", rows, 5, 2.5F, Random(seed)),
                               planted_view("b", rows, 21, 2.5F, Random(seed).fork(1))},
                              classes_of(planted_labels(rows)), {.hidden = {16}}, {});
}

class EachKind : public ::testing::TestWithParam<const experts::Kind*> {
 protected:
  void SetUp() override {
    const experts::Kind& kind = *GetParam();
    std::vector<experts::Plan> plans = kind.joined_plans(problem, row_range(0, 2));
    if (plans.empty()) plans = kind.plans_for(problem, 0);
    const manyview::Run run;
    Monitor monitor(run, "", 1);
    member = kind.fit(problem, {&plans.at(plans.size() > 1 ? 2 : 0), 1}, problem.labelled,
                      Random(0), {monitor, 1})
                 .front()
                 .member;
    member.read({test.data.tables, test.labelled}, batch);
    experts::Workspace workspace;
    outputs = linalg::copy_rows(member.estimator->predict(batch, workspace), test.labelled);
  }

  const supervised::Training problem = problem_of(1), test = problem_of(2);
  experts::Member member;
  features::Batch batch;
  Buffer outputs;
};

INSTANTIATE_TEST_SUITE_P(Experts, EachKind,
                         ::testing::ValuesIn(experts::kinds().begin(), experts::kinds().end()),
                         [](const auto& kind) { return std::string(kind.param->name()); });

TEST_P(EachKind, LearnsAndComesBackFromItsArchive) {
  EXPECT_GT(test.target->score(test.labelled, std::vector(rows, 1.0F), outputs), 0.88);

  store::Archive archive;
  member.estimator->save(store::Writer(archive));
  experts::Workspace workspace;
  const auto loaded = GetParam()->load(store::Reader(archive), member.features, 3);
  const ConstBlock again = loaded->predict(batch, workspace);
  for (std::size_t i = 0; i < rows; ++i)
    ASSERT_TRUE(std::ranges::equal(again.row(i), outputs.row(i)));
}

// The output at the training mean cancels between rows.
TEST_P(EachKind, ContributionsAddUpToItsOutput) {
  Buffer gradient(rows * experts::Path::steps, 3);
  for (std::size_t point = 0; point < gradient.rows(); ++point) gradient[point][1] = 1;
  features::Batch shares = batch;
  member.estimator->path(batch)->attribute(gradient, shares);
  std::vector<float> starts;
  starts.reserve(rows);
  for (std::size_t i = 0; i < rows; ++i)
    starts.push_back(outputs[i][1] - kernels::sum(shares.block().row(i)));
  const auto [least, most] = std::ranges::minmax(starts);
  EXPECT_LT(most - least, 0.05 * std::sqrt(linalg::spread_of(outputs).total_variance));
}

// At the minimum of Σ lossᵢ + λ |θ|² / 2, the derivative Xᵀ g + λ θ is 0.
TEST(PenalisedRegression, EndsWhereTheDerivativeVanishesInBothShapes) {
  const Graded data(60, 1);
  for (const SampleInfo& info :
       {data.measured(), data.followed(), classes_of(planted_labels(60))}) {
    const supervised::Training problem(data.views, info, {}, {});
    const experts::WeightedRows sample{problem.labelled, std::vector(60, 1.0F)};
    for (const std::size_t width : {7, 200}) {
      const Buffer x = to_buffer(planted_view("", 60, width, 1, Random(2)).values);
      Buffer slopes(60, problem.outputs()), bends = slopes, pull(width, problem.outputs());
      problem.target->derivatives(sample.rows, Buffer(60, problem.outputs()), slopes, bends);
      float lambda = 0;
      for (std::size_t i = 0; i < 60; ++i)
        lambda += bends[i][0] * kernels::dot(x.row(i), x.row(i)) / 60;
      kernels::multiply_transposed(x, slopes, pull);
      const Buffer first = pull;
      const Buffer theta = experts::PenalisedRegression(x, sample, *problem.target).fit(1);
      problem.target->derivatives(sample.rows, linalg::product(x, theta), slopes, bends);
      kernels::multiply_transposed(x, slopes, pull);
      double before = 0, after = 0;
      for (std::size_t j = 0; j < width; ++j) {
        before += std::pow(first[j][0], 2);
        after += std::pow(pull[j][0] + lambda * theta[j][0], 2);
      }
      EXPECT_LT(std::sqrt(after / before), info.task == "regress" ? 3e-3 : 0.05)
          << info.task << width;
    }
  }
}

TEST(Cholesky, SolvesSystemsOfAnySizeAndRefusesAnIndefiniteOne) {
  for (const std::size_t size : {1, 5, 64, 150, 333}) {
    const Buffer root = to_buffer(planted_view("", size, size + 3, 0, Random(size)).values);
    const Buffer truth = to_buffer(planted_view("", size, 3, 0, Random(1)).values);
    Buffer a(size, size), b(size, 3);
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j < size; ++j) {
        a[i][j] = kernels::dot(root.row(i), root.row(j)) + (i == j ? 5 : 0);
        kernels::add_scaled(b.row(i), a[i][j], truth.row(j));
      }
    }
    Buffer indefinite = a, unused = b;
    ASSERT_TRUE(linalg::solve_positive_definite(a, b));
    for (std::size_t cell = 0; cell < 3 * size; ++cell)
      ASSERT_NEAR(b[cell / 3][cell % 3], truth[cell / 3][cell % 3], 1e-3);
    indefinite[size - 1][size - 1] = -1;
    EXPECT_FALSE(linalg::solve_positive_definite(indefinite, unused));
  }
}

TEST(Canonical, FindsTheSharedDirection) {
  Random random(1);
  Buffer first(2000, 4), second(2000, 3);
  for (std::size_t i = 0; i < first.rows(); ++i) {
    for (float& x : first.row(i)) x = 3 * random.normal();
    for (float& x : second.row(i)) x = random.normal();
    second[i][1] = 0.6F * second[i][1] + 0.8F * first[i][2] / 3;
  }
  const linalg::CanonicalAxes axes = linalg::canonical_axes(first, second, 2);
  EXPECT_NEAR(axes.first[2][0] * axes.second[1][0], 1.0 / 3, 0.02);
  // ln N₂(1, 2; ρ = 0.8) − ln N(1) − ln N(2)
  EXPECT_NEAR(linalg::log_odds_of_match(std::array{1.0F}, std::array{2.0F}, std::array{0.8F}),
              0.510826, 1e-5);
}

TEST(Logistic, GivesTheLogOddsOfATable) {
  Buffer design(40, 2);
  std::vector<bool> outcomes;
  for (std::size_t i = 0; i < 40; ++i) {
    design[i][0] = 1;
    design[i][1] = i < 20 ? 0 : 1;
    outcomes.push_back(i < 5 || i >= 24);  // 5 of 20, and 16 of 20
  }
  const linalg::Logistic fit = linalg::fit_logistic(design, outcomes, 1e-6F);
  EXPECT_NEAR(fit.coefficients[0], std::log(1.0 / 3), 1e-4);
  EXPECT_NEAR(fit.coefficients[1], std::log(12.0), 1e-4);
  EXPECT_NEAR(fit.gain,
              5 * std::log(0.5) + 15 * std::log(1.5) + 16 * std::log(1.6) + 4 * std::log(0.4),
              1e-3);
}

}  // namespace
}  // namespace manyview::testing
