// What the kernel files share. Highway includes this once for each target, hence the toggle.
#if defined(MANYVIEW_VECTOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MANYVIEW_VECTOR_INL
#undef MANYVIEW_VECTOR_INL
#else
#define MANYVIEW_VECTOR_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "kernels/adam.hpp"

HWY_BEFORE_NAMESPACE();
namespace manyview::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, line>;
using Words = hn::RebindToUnsigned<Floats>;
using Vec = hn::Vec<Floats>;
using WordVec = hn::Vec<Words>;
constexpr std::size_t lanes = hn::MaxLanes(Floats());

HWY_INLINE Vec zero() { return hn::Zero(Floats()); }
HWY_INLINE Vec splat(float x) { return hn::Set(Floats(), x); }
HWY_INLINE Vec load(const float* from) { return hn::LoadU(Floats(), from); }
HWY_INLINE void store(Vec x, float* to) { hn::StoreU(x, Floats(), to); }
HWY_INLINE void add_to(Vec x, float* to) { store(load(to) + x, to); }
HWY_INLINE float sum_of(Vec x) { return hn::GetLane(hn::SumOfLanes(Floats(), x)); }
HWY_INLINE Vec clamp(Vec x, float low, float high) {
  return hn::Min(hn::Max(x, splat(low)), splat(high));
}

// Highway's functions give wrong finite values outside these ranges.
HWY_INLINE Vec exp(Vec x) { return hn::Exp(Floats(), clamp(x, -87, 87)); }
HWY_INLINE Vec log(Vec x) { return hn::Log(Floats(), hn::Max(x, splat(1e-37F))); }

/// 32 random bits for each of the counters `first`, `first + 1`... (Wellons' lowbias32).
HWY_INLINE WordVec random_bits(std::uint32_t first) {
  WordVec x = hn::Iota(Words(), 0) + hn::Set(Words(), first);
  x = hn::Xor(x, hn::ShiftRight<16>(x)) * hn::Set(Words(), 0x7feb352dU);
  x = hn::Xor(x, hn::ShiftRight<15>(x)) * hn::Set(Words(), 0x846ca68bU);
  return hn::Xor(x, hn::ShiftRight<16>(x));
}

/// In [0, 1).
HWY_INLINE Vec random_uniform(std::uint32_t first) {
  const WordVec mantissa = hn::ShiftRight<9>(random_bits(first));
  return hn::BitCast(Floats(), hn::Or(mantissa, hn::Set(Words(), 0x3f800000U))) - splat(1);
}

/// Updates one vector of parameters, `at` floats from the start of the block.
HWY_INLINE void adam(Vec gradient, const Parameters& p, std::size_t at, AdamStep step) {
  const Vec value = load(p.value.data + at);
  const Vec g = hn::MulAdd(splat(step.l2), value, gradient);
  const Vec old_mean = load(p.mean.data + at);
  const Vec old_square = load(p.square.data + at);
  const Vec mean = hn::MulAdd(splat(1 - adam_beta1), g - old_mean, old_mean);
  const Vec square = hn::MulAdd(splat(1 - adam_beta2), hn::MulSub(g, g, old_square), old_square);
  const Vec direction = mean / (hn::Sqrt(square) + splat(step.epsilon));
  store(mean, p.mean.data + at);
  store(square, p.square.data + at);
  store(hn::NegMulAdd(splat(step.rate), direction, value), p.value.data + at);
}

}  // namespace manyview::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
