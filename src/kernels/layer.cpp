#include "kernels/layer.hpp"

#include <algorithm>
#include <limits>

// clang-format off
#include "kernels/dispatch.hpp"
#define HWY_TARGET_INCLUDE "kernels/layer.cpp"
#include <hwy/foreach_target.h>
#include "kernels/vector-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace manyview::kernels::HWY_NAMESPACE {

// Two rows a turn halve the chain of dependent additions.
struct ColumnSums {
  Vec first;
  Vec second;

  HWY_INLINE void add(Vec a0, Vec b0, Vec a1, Vec b1) {
    first = first + (a0 + a1);
    second = second + hn::MulAdd(a0, b0, a1 * b1);
  }
};

HWY_INLINE Vec floor_of(const HiddenUnits& units) {
  return splat(units.relu ? 0 : -std::numeric_limits<float>::infinity());
}

void activate(Block x, HiddenUnits units, std::uint32_t first_counter, Block out) {
  const Vec floor = floor_of(units);
  const Vec per_row = splat(1.0F / static_cast<float>(x.rows));
  const Vec dropout = splat(units.dropout);
  const Vec boost = splat(1 / (1 - units.dropout));
  for (std::size_t col = 0; col < padded(x.cols); col += lanes) {
    // Moments about the first row do not cancel when the mean is large.
    const Vec origin = load(x[0] + col);
    ColumnSums sums{zero(), zero()};
    for (std::size_t row = x.rows % 2; row < x.rows; row += 2) {
      const Vec a = load(x[row] + col) - origin;
      const Vec b = load(x[row + 1] + col) - origin;
      sums.add(a, a, b, b);
    }
    const Vec offset = sums.first * per_row;
    const Vec mean = origin + offset;
    const Vec variance = hn::Max(sums.second * per_row - offset * offset, zero());
    store(mean, units.mean + col);
    store(variance, units.variance + col);

    const Vec inverse_deviation = splat(1) / hn::Sqrt(variance + splat(norm_epsilon));
    const Vec scale = load(units.scale + col) * boost;
    const Vec shift = load(units.shift + col) * boost;
    for (std::size_t row = 0; row < x.rows; ++row) {
      const Vec normalised = (load(x[row] + col) - mean) * inverse_deviation;
      Vec y = hn::Max(hn::MulAdd(normalised, scale, shift), floor);
      if (units.dropout > 0) {
        const auto counter = first_counter + static_cast<std::uint32_t>(row * out.stride + col);
        y = hn::IfThenZeroElse(random_uniform(counter) < dropout, y);
      }
      store(normalised, x[row] + col);
      store(y, out[row] + col);
    }
  }
}

// The gradient passes where the unit was neither dropped nor negative.
HWY_INLINE Vec passed(const float* delta, const float* out, Vec floor) {
  return hn::IfThenElseZero(load(out) > floor, load(delta));
}

// dx = scale / deviation · (g − mean(g) − x̂ · mean(g · x̂))
void activate_backward(Block delta, ConstBlock normalised, ConstBlock out, HiddenUnits units,
                       float* scale_gradient, float* shift_gradient) {
  const Vec floor = floor_of(units);
  const Vec per_row = splat(1.0F / static_cast<float>(delta.rows));
  const Vec boost = splat(1 / (1 - units.dropout));
  for (std::size_t col = 0; col < padded(delta.cols); col += lanes) {
    ColumnSums sums{zero(), zero()};
    if (delta.rows % 2 == 1) {
      sums.add(passed(delta[0] + col, out[0] + col, floor), load(normalised[0] + col), zero(),
               zero());
    }
    for (std::size_t row = delta.rows % 2; row < delta.rows; row += 2) {
      sums.add(passed(delta[row] + col, out[row] + col, floor), load(normalised[row] + col),
               passed(delta[row + 1] + col, out[row + 1] + col, floor),
               load(normalised[row + 1] + col));
    }
    store(sums.first * boost, shift_gradient + col);
    store(sums.second * boost, scale_gradient + col);

    const Vec deviation = hn::Sqrt(load(units.variance + col) + splat(norm_epsilon));
    const Vec gain = load(units.scale + col) * boost / deviation;
    const Vec mean = sums.first * per_row;
    const Vec slope = sums.second * per_row;
    for (std::size_t row = 0; row < delta.rows; ++row) {
      const Vec explained = hn::MulAdd(load(normalised[row] + col), slope, mean);
      store(gain * (passed(delta[row] + col, out[row] + col, floor) - explained), delta[row] + col);
    }
  }
}

void relu_backward(Block delta, ConstBlock out) {
  for (std::size_t row = 0; row < delta.rows; ++row) {
    for (std::size_t col = 0; col < padded(delta.cols); col += lanes) {
      store(passed(delta[row] + col, out[row] + col, zero()), delta[row] + col);
    }
  }
}

void column_sums(ConstBlock x, float* sums) {
  std::fill_n(sums, padded(x.cols), 0.0F);
  for (std::size_t row = 0; row < x.rows; ++row) {
    for (std::size_t col = 0; col < padded(x.cols); col += lanes) {
      add_to(load(x[row] + col), sums + col);
    }
  }
}

void adam_update(ConstBlock gradient, Parameters parameters, AdamStep step) {
  for (std::size_t row = 0; row < gradient.rows; ++row) {
    for (std::size_t col = 0; col < padded(gradient.cols); col += lanes) {
      adam(load(gradient[row] + col), parameters, row * parameters.value.stride + col, step);
    }
  }
}

}  // namespace manyview::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace manyview::kernels {

HWY_EXPORT(activate);
void activate(Block x, HiddenUnits units, std::uint32_t first_counter, Block out) {
  HWY_DYNAMIC_DISPATCH(activate)(x, units, first_counter, out);
}

HWY_EXPORT(activate_backward);
void activate_backward(Block delta, ConstBlock normalised, ConstBlock out, HiddenUnits units,
                       float* scale_gradient, float* shift_gradient) {
  HWY_DYNAMIC_DISPATCH(activate_backward)
  (delta, normalised, out, units, scale_gradient, shift_gradient);
}

HWY_EXPORT(relu_backward);
void relu_backward(Block delta, ConstBlock out) { HWY_DYNAMIC_DISPATCH(relu_backward)(delta, out); }

HWY_EXPORT(column_sums);
void column_sums(ConstBlock x, float* sums) { HWY_DYNAMIC_DISPATCH(column_sums)(x, sums); }

HWY_EXPORT(adam_update);
void adam_update(ConstBlock gradient, Parameters parameters, AdamStep step) {
  HWY_DYNAMIC_DISPATCH(adam_update)(gradient, parameters, step);
}

}  // namespace manyview::kernels
#endif
