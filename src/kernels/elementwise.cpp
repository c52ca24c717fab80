#include "kernels/elementwise.hpp"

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
    for (std::size_t col = 0; col < padded(x.cols); col += lanes) {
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

void ramps(const float* x, ConstBlock starts, ConstBlock gains, float* out) {
  for (std::size_t k = 0; k < starts.rows; ++k) {
    for (std::size_t i = 0; i < padded(starts.cols); i += lanes) {
      const Vec value = load(x + i);
      store(hn::IfThenElse(hn::IsNaN(value), value, ramp(value, starts[k] + i, gains[k] + i)),
            out + k * starts.cols + i);
    }
  }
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

HWY_EXPORT(ramps);
void ramps(const float* x, ConstBlock starts, ConstBlock gains, float* out) {
  HWY_DYNAMIC_DISPATCH(ramps)(x, starts, gains, out);
}

HWY_EXPORT(sum_of_ramps);
void sum_of_ramps(const float* x, ConstBlock starts, ConstBlock gains, float* out) {
  HWY_DYNAMIC_DISPATCH(sum_of_ramps)(x, starts, gains, out);
}

HWY_EXPORT(dot);
float dot(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(dot)(a, b);
}

HWY_EXPORT(add_scaled);
void add_scaled(std::span<float> y, float factor, std::span<const float> x) {
  HWY_DYNAMIC_DISPATCH(add_scaled)(y, factor, x);
}

}  // namespace manyview::kernels
#endif
