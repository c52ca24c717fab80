#include "kernels/elementwise.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

// clang-format off
#include "kernels/dispatch.hpp"
#define HWY_TARGET_INCLUDE "kernels/elementwise.cpp"
#include <hwy/foreach_target.h>
#include "kernels/vector-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace manyview::kernels::HWY_NAMESPACE {

struct ValueAndSlope {
  Vec value;
  Vec slope;
};

HWY_INLINE ValueAndSlope evaluate(Function f, Vec x) {
  const Vec one = splat(1);
  switch (f) {
    case Function::relu:
      return {hn::Max(x, zero()), hn::IfThenElseZero(x > zero(), one)};
    case Function::softplus: {
      const Vec small = exp(hn::Neg(hn::Abs(x)));
      return {hn::Max(x, zero()) + hn::Log1p(Floats(), small),
              hn::IfThenElse(x > zero(), one, small) / (one + small)};
    }
    case Function::capped_exp: {
      const Vec tanh = one - splat(2) / (exp(x * splat(0.2F)) + one);
      const Vec value = exp(splat(10) * tanh);
      return {value, value * hn::NegMulAdd(tanh, tanh, one)};
    }
    case Function::exp: {
      const Vec value = exp(x);
      return {value, value};
    }
    case Function::log:
      break;
  }
  return {log(x), one / x};
}

void apply(Function f, ConstBlock x, Block out, Block slope) {
  for (std::size_t row = 0; row < x.rows; ++row) {
    for (std::size_t col = 0; col < x.cols; col += lanes) {
      const ValueAndSlope result = evaluate(f, load(x[row] + col));
      store(result.value, out[row] + col);
      if (slope.data != nullptr) store(result.slope, slope[row] + col);
    }
  }
}

// Box and Muller.
void fill_normal(Block out, std::uint32_t first_counter) {
  for (std::size_t row = 0; row < out.rows; ++row) {
    for (std::size_t col = 0; col < padded(out.cols); col += lanes) {
      const auto counter = first_counter + static_cast<std::uint32_t>(row * out.stride + col);
      const Vec radius = hn::Sqrt(splat(-2) * log(splat(1) - random_uniform(counter)));
      const Vec angle = splat(2 * std::numbers::pi_v<float>) * random_uniform(counter + (1U << 31));
      store(radius * hn::Cos(Floats(), angle), out[row] + col);
    }
  }
}

void standardise(float* x, const float* centre, const float* gain, float limit, std::size_t count) {
  for (std::size_t i = 0; i < padded(count); i += lanes) {
    const Vec z = (load(x + i) - load(centre + i)) * load(gain + i);
    store(hn::IfThenZeroElse(hn::IsNaN(z), clamp(z, -limit, limit)), x + i);
  }
}

HWY_INLINE Vec ramp(Vec x, const float* start, const float* gain) {
  return clamp((x - load(start)) * load(gain), 0, 1);
}

void sum_of_ramps(const float* x, ConstBlock starts, ConstBlock gains, float* out) {
  for (std::size_t i = 0; i < padded(starts.cols); i += lanes) {
    const Vec value = load(x + i);
    Vec sum = zero();
    for (std::size_t k = 0; k < starts.rows; ++k) {
      sum = sum + ramp(value, starts[k] + i, gains[k] + i);
    }
    store(hn::IfThenElse(hn::IsNaN(value), value, sum), out + i);
  }
}

float dot(std::span<const float> a, std::span<const float> b) {
  Vec sums = zero();
  std::size_t i = 0;
  for (; i + lanes <= a.size(); i += lanes) sums = hn::MulAdd(load(&a[i]), load(&b[i]), sums);
  float sum = sum_of(sums);
  for (; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

void add_gaussians(Distances distances, float gain, float share, float* values, float* exponents) {
  for (std::size_t j = 0; j < distances.dots.size(); j += lanes) {
    const Vec exponent = splat(gain) * (splat(2) * load(&distances.dots[j]) -
                                        splat(distances.square) - load(distances.squares + j));
    add_to(splat(share) * exponent, exponents + j);
    add_to(splat(share / 2) * exp(exponent), values + j);
  }
}

// A row's vector at `col`, with `filler` in place of the padding.
HWY_INLINE Vec load_within(std::span<const float> row, std::size_t col, float filler) {
  return hn::IfThenElse(hn::FirstN(Floats(), std::min(row.size() - col, lanes)), load(&row[col]),
                        splat(filler));
}

void squared_lengths(ConstBlock x, std::span<float> out) {
  for (std::size_t row = 0; row < x.rows; ++row) {
    Vec sums = zero();
    for (std::size_t col = 0; col < x.cols; col += lanes) {
      const Vec value = load_within(x.row(row), col, 0);
      sums = hn::MulAdd(value, value, sums);
    }
    out[row] = sum_of(sums);
  }
}

// In three passes, so that the rows' long chains of dependent steps overlap.
void softmax(ConstBlock scores, const float* weights, float total, Block out) {
  for (std::size_t row = 0; row < scores.rows; ++row) {
    Vec top = splat(-INFINITY);
    for (std::size_t col = 0; col < scores.cols; col += lanes) {
      top = hn::Max(top, load_within(scores.row(row), col, -INFINITY));
    }
    top = hn::MaxOfLanes(Floats(), top);
    for (std::size_t col = 0; col < scores.cols; col += lanes) {
      store(load_within(scores.row(row), col, hn::GetLane(top)) - top, out[row] + col);
    }
  }
  for (std::size_t col = 0; col < scores.cols; col += lanes) {
    for (std::size_t row = 0; row < scores.rows; ++row) {
      store(exp(load(out[row] + col)) * load(weights + col), out[row] + col);
    }
  }
  for (std::size_t row = 0; row < scores.rows; ++row) {
    Vec sums = zero();
    for (std::size_t col = 0; col < scores.cols; col += lanes) sums = sums + load(out[row] + col);
    const Vec factor = splat(total) / hn::SumOfLanes(Floats(), sums);
    for (std::size_t col = 0; col < scores.cols; col += lanes) {
      store(factor * load(out[row] + col), out[row] + col);
    }
  }
}

std::size_t find_nonzeros(std::span<const float> values, std::uint32_t* positions) {
  std::size_t count = 0;
  for (std::uint32_t first = 0; first < values.size(); first += 32) {
    const std::size_t size = std::min<std::size_t>(values.size() - first, 32);
    std::uint32_t found = 0;
    std::size_t i = 0;
    for (; i + lanes <= size; i += lanes) {
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(Floats(), hn::Abs(load(&values[first + i])) > zero(), bits.data());
      found |= static_cast<std::uint32_t>(bits[0] | bits[1] << 8) << i;
    }
    for (; i < size; ++i) found |= static_cast<std::uint32_t>(std::abs(values[first + i]) > 0) << i;
    for (; found != 0; found &= found - 1) positions[count++] = first + std::countr_zero(found);
  }
  return count;
}

void add_to_rows(Block x, std::span<const std::uint32_t> rows, const float* amount) {
  for (std::size_t col = 0; col < x.cols; col += lanes) {
    const Vec own = load(amount + col);
    for (const std::uint32_t row : rows) add_to(own, x[row] + col);
  }
}

void add_scaled(std::span<float> y, float factor, std::span<const float> x) {
  std::size_t i = 0;
  for (; i + lanes <= x.size(); i += lanes) add_to(splat(factor) * load(&x[i]), &y[i]);
  for (; i < x.size(); ++i) y[i] += factor * x[i];
}

}  // namespace manyview::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace manyview::kernels {

HWY_EXPORT(apply);
void apply(Function f, ConstBlock x, Block out, Block slope) {
  HWY_DYNAMIC_DISPATCH(apply)(f, x, out, slope);
}

HWY_EXPORT(fill_normal);
void fill_normal(Block out, std::uint32_t first_counter) {
  HWY_DYNAMIC_DISPATCH(fill_normal)(out, first_counter);
}

HWY_EXPORT(standardise);
void standardise(float* x, const float* centre, const float* gain, float limit, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(standardise)(x, centre, gain, limit, count);
}

HWY_EXPORT(sum_of_ramps);
void sum_of_ramps(const float* x, ConstBlock starts, ConstBlock gains, float* out) {
  HWY_DYNAMIC_DISPATCH(sum_of_ramps)(x, starts, gains, out);
}

HWY_EXPORT(dot);
float dot(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(dot)(a, b);
}

HWY_EXPORT(add_gaussians);
void add_gaussians(Distances distances, float gain, float share, float* values, float* exponents) {
  HWY_DYNAMIC_DISPATCH(add_gaussians)(distances, gain, share, values, exponents);
}

HWY_EXPORT(squared_lengths);
void squared_lengths(ConstBlock x, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(squared_lengths)(x, out);
}

HWY_EXPORT(softmax);
void softmax(ConstBlock scores, const float* weights, float total, Block out) {
  HWY_DYNAMIC_DISPATCH(softmax)(scores, weights, total, out);
}

HWY_EXPORT(find_nonzeros);
std::size_t find_nonzeros(std::span<const float> values, std::uint32_t* positions) {
  return HWY_DYNAMIC_DISPATCH(find_nonzeros)(values, positions);
}

HWY_EXPORT(add_to_rows);
void add_to_rows(Block x, std::span<const std::uint32_t> rows, const float* amount) {
  HWY_DYNAMIC_DISPATCH(add_to_rows)(x, rows, amount);
}

HWY_EXPORT(add_scaled);
void add_scaled(std::span<float> y, float factor, std::span<const float> x) {
  HWY_DYNAMIC_DISPATCH(add_scaled)(y, factor, x);
}

}  // namespace manyview::kernels
#endif
