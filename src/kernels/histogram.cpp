#include "kernels/histogram.hpp"

// clang-format off
#include "kernels/dispatch.hpp"
#define HWY_TARGET_INCLUDE "kernels/histogram.cpp"
#include <hwy/foreach_target.h>
#include "kernels/vector-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace manyview::kernels::HWY_NAMESPACE {

// Four inputs a turn share the loads of a row, and do not wait for each other's stores.
void count(const InputGroup& inputs, std::span<const std::uint32_t> rows, const Sums* sums,
           Histogram& histogram) {
  histogram = {};
  for (std::size_t slot = 0; slot < inputs.size; slot += 4) {
    const std::array cells = {inputs.cells[slot], inputs.cells[slot + 1], inputs.cells[slot + 2],
                              inputs.cells[slot + 3]};
    for (const std::uint32_t row : rows) {
      const Sums own = sums[row];
      std::array<std::size_t, 4> bins{};
      HWY_UNROLL(4) for (std::size_t k = 0; k < 4; ++k) bins[k] = bin_of(cells[k][row], k);
      HWY_UNROLL(4) for (std::size_t k = 0; k < 4; ++k) histogram[bins[k]][slot + k] += own;
    }
  }
}

void subtract(Histogram& whole, const Histogram& part) {
  for (std::size_t bin = 0; bin < whole.size(); ++bin) {
    float* from = whole[bin][0].values.data();
    const float* amount = part[bin][0].values.data();
    for (std::size_t at = 0; at < 4 * line; at += lanes) {
      store(load(from + at) - load(amount + at), from + at);
    }
  }
}

// The `Sums` of a vector of slots.
struct SlotSums {
  Vec a, b, c, h;

  HWY_INLINE static SlotSums read(const Sums& first) {
    SlotSums sums{};
    hn::LoadInterleaved4(Floats(), first.values.data(), sums.a, sums.b, sums.c, sums.h);
    return sums;
  }
  HWY_INLINE void add(const SlotSums& more, Vec factor) {
    a = hn::MulAdd(factor, more.a, a);
    b = hn::MulAdd(factor, more.b, b);
    c = hn::MulAdd(factor, more.c, c);
    h = hn::MulAdd(factor, more.h, h);
  }
  [[nodiscard]] HWY_INLINE Vec merit(float ridge) const {
    return hn::MulAdd(a, a, hn::MulAdd(b, b, c * c)) / (h + splat(ridge));
  }
};

std::array<float, line> best_merits(const InputGroup& inputs, const Histogram& histogram,
                                    Sums total, float ridge, std::uint32_t unknown_above) {
  std::array<float, line> merits{}, unknown_below{};
  for (std::size_t slot = 0; slot < line; ++slot) {
    unknown_below[slot] = static_cast<float>(~unknown_above >> slot & 1);
  }
  const auto [a, b, c, h] = total.values;
  for (std::size_t slot = 0; slot < inputs.size; slot += lanes) {
    const Vec last_bin = load(&inputs.last_bins[slot]);
    SlotSums below{zero(), zero(), zero(), zero()};
    below.add(SlotSums::read(histogram[0][slot]), load(&unknown_below[slot]));
    Vec best = zero();
    for (std::size_t bin = 1; bin + 1 < histogram.size(); ++bin) {
      below.add(SlotSums::read(histogram[bin][slot]), splat(1));
      SlotSums above{splat(a), splat(b), splat(c), splat(h)};
      above.add(below, splat(-1));
      const auto is_cut = hn::And(hn::Min(below.h, above.h) > splat(least_curvature),
                                  splat(static_cast<float>(bin)) < last_bin);
      best = hn::Max(best, hn::IfThenElseZero(is_cut, below.merit(ridge) + above.merit(ridge)));
    }
    store(best, &merits[slot]);
  }
  return merits;
}

}  // namespace manyview::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace manyview::kernels {

HWY_EXPORT(count);
void count(const InputGroup& inputs, std::span<const std::uint32_t> rows, const Sums* sums,
           Histogram& histogram) {
  HWY_DYNAMIC_DISPATCH(count)(inputs, rows, sums, histogram);
}

HWY_EXPORT(subtract);
void subtract(Histogram& whole, const Histogram& part) {
  HWY_DYNAMIC_DISPATCH(subtract)(whole, part);
}

HWY_EXPORT(best_merits);
std::array<float, line> best_merits(const InputGroup& inputs, const Histogram& histogram,
                                    Sums total, float ridge, std::uint32_t unknown_above) {
  return HWY_DYNAMIC_DISPATCH(best_merits)(inputs, histogram, total, ridge, unknown_above);
}

}  // namespace manyview::kernels
#endif
