#include "kernels/elementwise.hpp"

#include <algorithm>
#include <numeric>

#include "each_target.hpp"
#include "kernels/layer.hpp"

namespace manyview::testing {
namespace {

using kernels::Function;

template <class Plain>
void expect_function(Function function, const Buffer& x, const Plain& plain) {
  Buffer out(x.rows(), x.cols()), slope(x.rows(), x.cols());
  kernels::apply(function, x, out, slope);
  expect_cells(out, 2e-5, [&](auto i, auto j) { return plain(x[i][j]); });
  expect_cells(slope, 2e-4, [&](auto i, auto j) {
    const double h = 1e-6 * std::abs(x[i][j]);
    return (plain(x[i][j] + h) - plain(x[i][j] - h)) / (2 * h);
  });
}

TEST(Elementwise, FunctionsAndSlopesMatchTheStandardLibrary) {
  on_each_target([] {
    Random random(1);
    Buffer x = noise(5, 37, random, 6);
    expect_function(Function::exp, x, [](double v) { return std::exp(v); });
    x[0][0] = 200;
    x[0][1] = -200;
    expect_function(Function::relu, x, [](double v) { return std::max(v, 0.0); });
    expect_function(Function::softplus, x, [](double v) { return std::log1p(std::exp(v)); });
    expect_function(Function::capped_exp, noise(5, 37, random, 6),
                    [](double v) { return std::exp(10 * std::tanh(v / 10)); });
    for (std::size_t i = 0; i < x.rows(); ++i) {
      for (float& v : x.row(i)) v = std::abs(v);
    }
    expect_function(Function::log, x, [](double v) { return std::log(v); });
  });
}

TEST(Elementwise, NormalDrawsHaveTheRightMoments) {
  on_each_target([] {
    Buffer draws(200, 250);
    kernels::fill_normal(draws, 7);
    for (const auto& [power, moment] : {std::pair{1, 0}, {2, 1}, {3, 0}, {4, 3}}) {
      double sum = 0;
      for (std::size_t i = 0; i < draws.rows(); ++i) {
        for (const float x : draws.row(i)) sum += std::pow(x, power);
      }
      EXPECT_NEAR(sum / 50'000, moment, 0.01 * power * power + 0.01);
    }
  });
}

TEST(Elementwise, ScalingMatchesPlainLoops) {
  on_each_target([] {
    Random random(2);
    const std::size_t cols = 21;
    Buffer x = noise(1, cols, random);
    x[0][3] = NAN;
    const Buffer starts = noise(3, cols, random), gains = noise(3, cols, random);
    const auto ramp = [&](std::size_t k, std::size_t j) {
      return std::clamp((x[0][j] - starts[k][j]) * gains[k][j], 0.0F, 1.0F);
    };
    Buffer out = x;
    kernels::standardise(out[0], starts[0], gains[0], 1, cols);
    expect_cells(out, 1e-6, [&](auto, auto j) {
      return j == 3 ? 0 : std::clamp((x[0][j] - starts[0][j]) * gains[0][j], -1.0F, 1.0F);
    });
    kernels::sum_of_ramps(x[0], starts, gains, out[0]);
    EXPECT_TRUE(std::isnan(out[0][3]));
    for (std::size_t j = 4; j < cols; ++j) {
      EXPECT_NEAR(out[0][j], ramp(0, j) + ramp(1, j) + ramp(2, j), 1e-6);
    }
  });
}

TEST(Elementwise, DotAndAddScaledTakeAnyLength) {
  on_each_target([] {
    Random random(3);
    for (const std::size_t length : {1, 15, 16, 35, 150}) {
      const Buffer x = noise(2, length, random);
      EXPECT_NEAR(kernels::dot(x.row(0), x.row(1)),
                  std::inner_product(x[0], x[0] + length, x[1], 0.0), 1e-4);
      Buffer y = x;
      kernels::add_scaled(y.row(0), 3, x.row(1));
      expect_cells(y.top(1), 1e-6, [&](auto, auto j) { return x[0][j] + 3.0 * x[1][j]; });
    }
  });
}

double plain_batch_norm(ConstBlock x, std::size_t row, std::size_t col) {
  double mean = 0, variance = 0;
  for (std::size_t i = 0; i < x.rows; ++i) mean += x[i][col] / static_cast<double>(x.rows);
  for (std::size_t i = 0; i < x.rows; ++i) variance += std::pow(x[i][col] - mean, 2) / x.rows;
  return (x[row][col] - mean) / std::sqrt(variance + 1e-5);
}

TEST(HiddenUnits, NormaliseRectifyAndDrop) {
  on_each_target([] {
    Random random(4);
    const Buffer x = noise(101, 70, random), affine = noise(2, 70, random);
    Buffer normalised = x, out = x, moments(2, 70);
    kernels::activate(normalised, {affine[0], affine[1], moments[0], moments[1], 0.25F}, 9, out);
    expect_cells(normalised, 1e-5, [&](auto i, auto j) { return plain_batch_norm(x, i, j); });
    double active = 0, dropped = 0;
    expect_cells(out, 1e-5, [&](auto i, auto j) {
      const double y = affine[0][j] * plain_batch_norm(x, i, j) + affine[1][j];
      active += y > 0;
      dropped += y > 0 && out[i][j] == 0;
      return out[i][j] == 0 ? 0 : std::max(y, 0.0) / 0.75;
    });
    EXPECT_NEAR(dropped / active, 0.25, 0.025);
  });
}

TEST(HiddenUnits, KeepNegativeValuesWithoutARelu) {
  on_each_target([] {
    Random random(5);
    const Buffer x = noise(33, 21, random), affine = noise(2, 21, random);
    Buffer normalised = x, out = x, moments(2, 21);
    kernels::activate(normalised, {affine[0], affine[1], moments[0], moments[1], 0, false}, 0, out);
    expect_cells(out, 1e-5, [&](auto i, auto j) {
      return affine[0][j] * plain_batch_norm(x, i, j) + affine[1][j];
    });
  });
}

TEST(Elementwise, RowKernelsMatchPlainLoopsWhateverThePaddingHolds) {
  on_each_target([] {
    for (const std::size_t cols : {1, 3, 16, 21}) {
      Random random(cols);
      Buffer x = noise(5, cols, random, 20), weights(1, cols), out(5, cols);
      for (std::size_t i = 0; i < x.rows(); ++i)
        std::fill(x[i] + cols, x[i] + kernels::padded(cols), NAN);
      for (float& weight : weights.row(0)) weight = 0.1F + random.uniform();

      kernels::softmax(x, weights[0], 3, out);
      expect_cells(out, 1e-5, [&](auto i, auto j) {
        double total = 0;
        for (std::size_t k = 0; k < cols; ++k) total += weights[0][k] * std::exp(double{x[i][k]});
        return 3 * weights[0][j] * std::exp(double{x[i][j]}) / total;
      });

      Buffer lengths(1, x.rows());
      kernels::squared_lengths(x, lengths.row(0));
      expect_cells(lengths, 1e-5,
                   [&](auto, auto i) { return std::inner_product(x[i], x[i] + cols, x[i], 0.0); });

      out = x;
      kernels::add_to_rows(out, std::array<std::uint32_t, 2>{3, 1}, weights[0]);
      expect_cells(out, 0,
                   [&](auto i, auto j) { return x[i][j] + (i % 2 == 1 ? weights[0][j] : 0); });
    }
  });
}

TEST(Elementwise, FindsNonZerosAtAnyLength) {
  on_each_target([] {
    Random random(3);
    for (const std::size_t size : {0, 5, 32, 33, 157}) {
      std::vector<float> values(size);
      std::vector<std::uint32_t> plain, found(size);
      for (std::uint32_t i = 0; i < size; ++i) {
        values[i] = std::array{0.0F, -0.0F, NAN, -2.0F, 1e-20F}[random.below(5)];
        if (values[i] < 0 || values[i] > 0) plain.push_back(i);
      }
      found.resize(kernels::find_nonzeros(values, found.data()));
      EXPECT_EQ(found, plain);
    }
  });
}

TEST(Elementwise, GaussiansFollowFromDotProducts) {
  on_each_target([] {
    Random random(2);
    const Buffer points = noise(1, 21, random), before = noise(2, 21, random);
    Buffer terms(2, 21), after = before;
    constexpr float x = 0.7F;
    for (std::size_t j = 0; j < points.cols(); ++j) {
      terms[0][j] = x * points[0][j];
      terms[1][j] = points[0][j] * points[0][j];
    }
    kernels::add_gaussians({terms.row(0), terms[1], x * x}, 0.3F, 0.5F, after[0], after[1]);
    expect_cells(after, 1e-5, [&](auto i, auto j) {
      const double exponent = -0.3 * std::pow(x - points[0][j], 2);
      return before[i][j] + 0.5 * (i == 0 ? std::exp(exponent) / 2 : exponent);
    });
  });
}

}  // namespace
}  // namespace manyview::testing
