#include "kernels/dirichlet.hpp"

#include <boost/math/special_functions/digamma.hpp>
#include <numeric>

#include "each_target.hpp"

// The paper's formulas in float64, one sample at a time, with class 0 the true one.
namespace manyview::testing {
namespace {

using Alpha = std::vector<double>;

double strength(const Alpha& alpha) { return std::accumulate(alpha.begin(), alpha.end(), 0.0); }

double squared_error(const Alpha& alpha) {
  double sum = 0;
  for (std::size_t k = 0; k < alpha.size(); ++k) {
    const double p = alpha[k] / strength(alpha);
    sum += std::pow((k == 0) - p, 2) + p * (1 - p) / (strength(alpha) + 1);
  }
  return sum;
}

double log_loss(const Alpha& alpha) { return -std::log(alpha[0] / strength(alpha)); }

double plain_dissonance(const Alpha& alpha) {
  double sum = 0;
  for (std::size_t k = 0; k < alpha.size(); ++k) {
    const double own = (alpha[k] - 1) / strength(alpha);
    double balanced = 0, others = 0;
    for (std::size_t j = 0; j < alpha.size(); ++j) {
      const double other = (alpha[j] - 1) / strength(alpha);
      if (j == k || own == 0 || other == 0) continue;
      balanced += other * (1 - std::abs(other - own) / (other + own));
      others += other;
    }
    if (others > 0) sum += own * balanced / others;
  }
  return sum;
}

double kl(const Alpha& given) {
  Alpha alpha = given;
  alpha[0] = 1;
  double sum = std::lgamma(strength(alpha)) - std::lgamma(static_cast<double>(alpha.size()));
  for (const double a : alpha) {
    sum += (a - 1) * (boost::math::digamma(a) - boost::math::digamma(strength(alpha))) -
           std::lgamma(a);
  }
  return sum;
}

struct Scored {
  float loss;
  Buffer gradient;
};

Scored score(const Alpha& alpha, kernels::DirichletTerms terms) {
  Buffer evidence(alpha.size(), 1), one_hot(alpha.size(), 1), scratch(3 * alpha.size(), 1);
  Buffer loss(1, 1), gradient(alpha.size(), 1);
  for (std::size_t k = 0; k < alpha.size(); ++k) evidence[k][0] = static_cast<float>(alpha[k] - 1);
  one_hot[0][0] = 1;
  kernels::dirichlet_loss(evidence, one_hot, terms, loss[0], gradient, scratch);
  return {loss[0][0], gradient};
}

void expect_term(kernels::DirichletTerms terms, double (*plain)(const Alpha&)) {
  std::vector<Alpha> cases = {{4, 2.5, 1.25}, {1.5, 30, 7, 1.001}, {256, 255, 254}, {9000, 1.5}};
  Random random(1);
  for (const std::size_t classes : {2, 3, 10, 68}) {
    for (Alpha& alpha = cases.emplace_back(classes); double& a : alpha) {
      a = 1.0 + std::exp(2 * random.normal());
    }
  }
  on_each_target([&] {
    for (const Alpha& alpha : cases) {
      const auto [loss, gradient] = score(alpha, terms);
      EXPECT_NEAR(loss, plain(alpha), 2e-4 * (1 + plain(alpha)));
      expect_cells(gradient, 2e-5, [&](std::size_t k, auto) {
        Alpha above = alpha, below = alpha;
        above[k] += 1e-6;
        below[k] -= 1e-6;
        return (plain(above) - plain(below)) / 2e-6;
      });
    }
  });
}

TEST(Dirichlet, SquaredError) { expect_term({.squared_error = 1}, squared_error); }
TEST(Dirichlet, LogLoss) { expect_term({.log_loss = 1}, log_loss); }
TEST(Dirichlet, Dissonance) { expect_term({.dissonance = 1}, plain_dissonance); }
TEST(Dirichlet, KullbackLeibler) { expect_term({.kl = 1}, kl); }

TEST(Dirichlet, ThePapersExampleOfDissonance) {
  on_each_target([] {
    Buffer evidence(2, 3);
    std::ranges::fill(evidence.row(0), 255.0F);
    EXPECT_NEAR(kernels::dissonance(evidence.row(0)), 0.996, 5e-4);
    EXPECT_EQ(kernels::dissonance(evidence.row(1)), 0);
  });
}

TEST(Dirichlet, ALoneSampleHasTheDissonanceThatTheLossGivesIt) {
  on_each_target([] {
    Random random(3);
    for (const std::size_t classes : {2, 16, 37}) {
      Buffer row(1, classes), column(classes, 1), loss(1, 1), gradient(classes, 1),
          scratch(3 * classes, 1);
      for (std::size_t k = 0; k < classes; ++k) column[k][0] = row[0][k] = 9 * random.uniform();
      kernels::dirichlet_loss(column, Buffer(classes, 1), {.dissonance = 1}, loss[0], gradient,
                              scratch);
      EXPECT_NEAR(kernels::dissonance(row.row(0)), loss[0][0], 1e-5);
    }
  });
}

TEST(Dirichlet, ClassesWithoutEvidenceKeepEverythingFinite) {
  on_each_target([] {
    for (const Alpha& alpha : {Alpha{1, 1, 1}, {5, 1, 1}, {1, 3, 2}}) {
      const auto [loss, gradient] = score(alpha, {.squared_error = 1, .dissonance = 1, .kl = 1});
      EXPECT_NEAR(loss, squared_error(alpha) + plain_dissonance(alpha) + kl(alpha), 1e-4);
      for (std::size_t k = 0; k < 3; ++k) EXPECT_TRUE(std::isfinite(gradient[k][0]));
    }
  });
}

}  // namespace
}  // namespace manyview::testing
