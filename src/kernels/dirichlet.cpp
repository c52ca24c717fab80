#include "kernels/dirichlet.hpp"

// clang-format off
#include "kernels/dispatch.hpp"
#define HWY_TARGET_INCLUDE "kernels/dirichlet.cpp"
#include <hwy/foreach_target.h>
#include "kernels/vector-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace manyview::kernels::HWY_NAMESPACE {

struct Gammas {
  Vec log_gamma;
  Vec digamma;
  Vec trigamma;
};

// For x ≥ 1: four steps of the recurrences, then the asymptotic series at x + 4.
HWY_INLINE Gammas gammas(Vec x) {
  const Vec one = splat(1);
  Vec inverses = zero();
  Vec inverse_squares = zero();
  Vec ratio = one;  // x (x + 1) (x + 2) (x + 3) / (x + 4)⁴, which cannot overflow
  const Vec y = x + splat(4);
  const Vec r = one / y;
  for (int step = 0; step < 4; ++step) {
    const Vec shifted = x + splat(static_cast<float>(step));
    const Vec inverse = one / shifted;
    inverses = inverses + inverse;
    inverse_squares = hn::MulAdd(inverse, inverse, inverse_squares);
    ratio = ratio * shifted * r;
  }
  const Vec log_y = log(y);
  const Vec r2 = r * r;
  const Vec stirling = r * (splat(1.F / 12) - r2 * (splat(1.F / 360) - r2 * splat(1.F / 1260)));
  const Vec di = r2 * (splat(1.F / 12) - r2 * (splat(1.F / 120) - r2 * splat(1.F / 252)));
  const Vec tri = r * (splat(1.F / 6) - r2 * (splat(1.F / 30) - r2 * splat(1.F / 42)));
  const Vec half = splat(0.5F);
  return {(x - half) * log_y - y + splat(0.91893853F) + stirling - log(ratio),
          log_y - half * r - di - inverses, r + r2 * (half + tri) + inverse_squares};
}

// One vector of samples. Each term returns factor · value, and adds factor · gradient.
struct Samples {
  ConstBlock evidence;
  ConstBlock one_hot;
  Block gradient;
  Block scratch;
  std::size_t col;

  [[nodiscard]] HWY_INLINE std::size_t classes() const { return evidence.rows; }
  [[nodiscard]] HWY_INLINE Vec e(std::size_t k) const { return load(evidence[k] + col); }
  [[nodiscard]] HWY_INLINE Vec y(std::size_t k) const { return load(one_hot[k] + col); }
  [[nodiscard]] HWY_INLINE float* work(std::size_t part, std::size_t k) const {
    return scratch[part * classes() + k] + col;
  }
  HWY_INLINE void add_gradient(std::size_t k, Vec g) const { add_to(g, gradient[k] + col); }

  [[nodiscard]] HWY_INLINE Vec strength() const {
    Vec sum = zero();
    for (std::size_t k = 0; k < classes(); ++k) sum = sum + e(k);
    return sum + splat(static_cast<float>(classes()));
  }
};

// With q = Σ p², the error is 1 − 2 p_y + q + (1 − q) / (S + 1).
HWY_INLINE Vec squared_error(const Samples& s, Vec strength, Vec factor) {
  const Vec one = splat(1);
  const Vec two = splat(2);
  const Vec inverse = one / strength;
  const Vec spread = one / (strength + one);
  Vec q = zero();
  Vec p_true = zero();
  for (std::size_t k = 0; k < s.classes(); ++k) {
    const Vec p = (s.e(k) + one) * inverse;
    q = hn::MulAdd(p, p, q);
    p_true = hn::MulAdd(s.y(k), p, p_true);
  }
  for (std::size_t k = 0; k < s.classes(); ++k) {
    const Vec p = (s.e(k) + one) * inverse;
    const Vec through_p = two * inverse * ((p - q) * (one - spread) - (s.y(k) - p_true));
    s.add_gradient(k, factor * (through_p - (one - q) * spread * spread));
  }
  return factor * (one - two * p_true + q + (one - q) * spread);
}

HWY_INLINE Vec log_loss(const Samples& s, Vec strength, Vec factor) {
  Vec alpha_true = splat(1);
  for (std::size_t k = 0; k < s.classes(); ++k) alpha_true = hn::MulAdd(s.y(k), s.e(k), alpha_true);
  const Vec all = factor / strength;
  const Vec own = factor / alpha_true;
  for (std::size_t k = 0; k < s.classes(); ++k) s.add_gradient(k, hn::NegMulAdd(s.y(k), own, all));
  return factor * log(strength / alpha_true);
}

// ∂KL/∂α̃ₖ = (α̃ₖ − 1) ψ′(α̃ₖ) − (S̃ − K) ψ′(S̃)
HWY_INLINE Vec kl(const Samples& s, Vec factor, float log_gamma_of_classes) {
  const Vec one = splat(1);
  Vec wrong_total = zero();
  for (std::size_t k = 0; k < s.classes(); ++k) {
    wrong_total = hn::MulAdd(one - s.y(k), s.e(k), wrong_total);
  }
  const Gammas total = gammas(wrong_total + splat(static_cast<float>(s.classes())));
  Vec value = total.log_gamma - splat(log_gamma_of_classes);
  for (std::size_t k = 0; k < s.classes(); ++k) {
    const Vec is_wrong = one - s.y(k);
    const Vec wrong = is_wrong * s.e(k);
    const Gammas own = gammas(wrong + one);
    value = value + wrong * (own.digamma - total.digamma) - own.log_gamma;
    s.add_gradient(k, factor * is_wrong * (wrong * own.trigamma - wrong_total * total.trigamma));
  }
  return factor * value;
}

// Keeps the zero denominators of the definition away, and 1 / tiny² within a float.
constexpr float tiny = 1e-12F;

HWY_INLINE Vec balance_of(Vec a, Vec b) { return splat(2) * hn::Min(a, b) / (a + b + splat(tiny)); }

// Returns S · dissonance = Σₖ eₖ mₖ, where mₖ = Σⱼ eⱼ Bal(j, k) / Σⱼ eⱼ over j ≠ k, and
// Bal = 2 min(eⱼ, eₖ) / (eⱼ + eₖ). Leaves mₖ in work(0) and eₖ / Σⱼ eⱼ in work(1).
HWY_INLINE Vec balanced_evidence(const Samples& s) {
  for (std::size_t k = 0; k < s.classes(); ++k) {
    store(zero(), s.work(0, k));
    store(splat(tiny), s.work(1, k));
  }
  Vec total = zero();
  for (std::size_t k = 0; k < s.classes(); ++k) {
    const Vec own = s.e(k);
    Vec balanced = load(s.work(0, k));
    Vec others = load(s.work(1, k));
    for (std::size_t j = k + 1; j < s.classes(); ++j) {
      const Vec other = s.e(j);
      const Vec balance = balance_of(own, other);
      balanced = hn::MulAdd(other, balance, balanced);
      others = others + other;
      add_to(own * balance, s.work(0, j));
      add_to(own, s.work(1, j));
    }
    store(balanced / others, s.work(0, k));
    store(own / others, s.work(1, k));
    total = hn::MulAdd(own, balanced / others, total);
  }
  return total;
}

HWY_INLINE Vec dissonance_term(const Samples& s, Vec strength, Vec factor) {
  const Vec value = balanced_evidence(s) / strength;
  for (std::size_t k = 0; k < s.classes(); ++k) store(load(s.work(0, k)) - value, s.work(2, k));
  for (std::size_t k = 0; k < s.classes(); ++k) {
    const Vec own = s.e(k);
    const Vec own_mean = load(s.work(0, k));
    const Vec own_share = load(s.work(1, k));
    Vec slope = load(s.work(2, k));
    for (std::size_t j = k + 1; j < s.classes(); ++j) {
      const Vec other = s.e(j);
      const Vec other_share = load(s.work(1, j));
      const Vec inverse = splat(1) / (own + other + splat(tiny));
      const Vec balance = splat(2) * hn::Min(own, other) * inverse;
      // ∂Bal/∂eₖ = ±2 eⱼ / (eⱼ + eₖ)², positive for the smaller of the two.
      const Vec size = splat(2) * (own_share * other + other_share * own) * inverse * inverse;
      const Vec pull = hn::IfThenZeroElse(own == other, hn::CopySignToAbs(size, other - own));
      slope = slope + hn::MulAdd(other_share, balance - load(s.work(0, j)), pull * other);
      add_to(hn::MulSub(own_share, balance - own_mean, pull * own), s.work(2, j));
    }
    s.add_gradient(k, factor * slope / strength);
  }
  return factor * value;
}

void dirichlet_loss(ConstBlock evidence, ConstBlock one_hot, DirichletTerms terms, float* loss,
                    Block gradient, Block scratch) {
  const float log_gamma_of_classes =
      hn::GetLane(gammas(splat(static_cast<float>(evidence.rows))).log_gamma);
  for (std::size_t col = 0; col < padded(evidence.cols); col += lanes) {
    const Samples s{evidence, one_hot, gradient, scratch, col};
    for (std::size_t k = 0; k < s.classes(); ++k) store(zero(), gradient[k] + col);
    const Vec strength = s.strength();
    Vec sum = zero();
    if (terms.squared_error > 0) sum = sum + squared_error(s, strength, splat(terms.squared_error));
    if (terms.log_loss > 0) sum = sum + log_loss(s, strength, splat(terms.log_loss));
    if (terms.dissonance > 0) sum = sum + dissonance_term(s, strength, splat(terms.dissonance));
    if (terms.kl > 0) sum = sum + kl(s, splat(terms.kl), log_gamma_of_classes);
    store(sum, loss + col);
  }
}

// As `balanced_evidence`, but with a class in each lane.
float dissonance(std::span<const float> evidence) {
  Vec total = zero();
  Vec strength = zero();
  for (std::size_t first = 0; first < evidence.size(); first += lanes) {
    const Vec own = load(&evidence[first]);
    const Vec classes = hn::Iota(Floats(), static_cast<float>(first));
    Vec balanced = zero();
    Vec others = splat(tiny);
    for (std::size_t j = 0; j < evidence.size(); ++j) {
      const Vec other =
          hn::IfThenZeroElse(classes == splat(static_cast<float>(j)), splat(evidence[j]));
      balanced = hn::MulAdd(other, balance_of(own, other), balanced);
      others = others + other;
    }
    total = hn::MulAdd(own, balanced / others, total);
    strength = strength + own;
  }
  return sum_of(total) / (sum_of(strength) + static_cast<float>(evidence.size()));
}

}  // namespace manyview::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace manyview::kernels {

HWY_EXPORT(dirichlet_loss);
void dirichlet_loss(ConstBlock evidence, ConstBlock one_hot, DirichletTerms terms, float* loss,
                    Block gradient, Block scratch) {
  HWY_DYNAMIC_DISPATCH(dirichlet_loss)(evidence, one_hot, terms, loss, gradient, scratch);
}

HWY_EXPORT(dissonance);
float dissonance(std::span<const float> evidence) {
  return HWY_DYNAMIC_DISPATCH(dissonance)(evidence);
}

}  // namespace manyview::kernels
#endif
