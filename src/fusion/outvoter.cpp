#include "fusion/outvoter.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"

namespace manyview::fusion {
namespace {

constexpr float surest = 8;  // no pair is surer than this, in log odds
constexpr float least_witness_trust = 0.5F;

}  // namespace

ViewPair::Signs ViewPair::signs(const experts::Link& link, Readings one, Readings other) const {
  Signs found = {1, link.agreement(one.opinions.row(first), other.opinions.row(second))};
  if (correlations.empty()) return found;
  thread_local Buffer variates(2, most_directions);
  const Block u = variates.top(1).col_slice(0, correlations.size());
  const Block w = variates.all().row_slice(1, 1).col_slice(0, correlations.size());
  kernels::multiply(one.components.row_slice(first, 1).col_slice(0, axes.first.rows()), axes.first,
                    u);
  kernels::multiply(other.components.row_slice(second, 1).col_slice(0, axes.second.rows()),
                    axes.second, w);
  found[2] = std::asinh(linalg::log_odds_of_match(u.row(0), w.row(0), correlations));
  float uw = 0, uu = 1e-6F, ww = 1e-6F;
  for (std::size_t k = 0; k < correlations.size(); ++k) {
    uw += correlations[k] * u[0][k] * w[0][k];
    uu += correlations[k] * u[0][k] * u[0][k];
    ww += correlations[k] * w[0][k] * w[0][k];
  }
  found[3] = uw / std::sqrt(uu * ww);
  return found;
}

float ViewPair::log_odds(const experts::Link& link, Readings row) const {
  return std::clamp(kernels::dot(signs(link, row, row), coefficients), -surest, surest);
}

// The other views repeat each other, so past two of them their sum counts by its root.
std::size_t Outvoter::suspect(const experts::Link& link, Readings row, std::span<const float> trust,
                              std::span<float> suspicions) const {
  thread_local std::vector<float> witnesses;
  witnesses.assign(trust.size(), 0);
  std::ranges::fill(suspicions, 0.0F);
  std::size_t telling = 0;
  for (const ViewPair& pair : pairs) {
    if (std::min(trust[pair.first], trust[pair.second]) < least_witness_trust) continue;
    const float log_odds = pair.log_odds(link, row);
    for (const std::size_t v : {pair.first, pair.second}) {
      suspicions[v] -= log_odds;
      ++witnesses[v];
    }
    ++telling;
  }
  for (std::size_t v = 0; v < trust.size(); ++v) {
    suspicions[v] =
        witnesses[v] == 0 ? -INFINITY : suspicions[v] / std::sqrt(std::max(witnesses[v] / 2, 1.0F));
  }
  return telling;
}

// The likeliest culprit decides how much trust is lost, and the views share that loss by their
// odds.
Outvoter::Verdict Outvoter::judge(const experts::Link& link, Readings row,
                                  std::span<float> trust) const {
  thread_local std::vector<float> odds;
  odds.resize(trust.size());
  const std::size_t telling = suspect(link, row, trust, odds);
  if (telling == 0) return {};
  float excess = -INFINITY;
  for (std::size_t v = 0; v < odds.size(); ++v) excess = std::max(excess, odds[v] - thresholds[v]);
  const float mismatch = 1 / (1 + std::exp(ramp / 2 - excess));
  const float loss = std::clamp(excess / ramp, 0.0F, 1.0F);
  if (telling == 1 || loss == 0) return {mismatch, loss};
  for (std::size_t v = 0; v < odds.size(); ++v)
    odds[v] = std::exp(odds[v] - thresholds[v] - excess);
  const float total = kernels::sum(odds);
  for (std::size_t v = 0; v < odds.size(); ++v) trust[v] *= 1 - loss * odds[v] / total;
  return {mismatch, 0};
}

void save(const ViewPair& pair, const store::Writer& out) {
  out.count("first", pair.first);
  out.count("second", pair.second);
  out.floats("coefficients", pair.coefficients);
  out.floats("correlations", pair.correlations);
  if (pair.correlations.empty()) return;
  out.tensor("first_axes", pair.axes.first);
  out.tensor("second_axes", pair.axes.second);
}

void save(const Outvoter& outvoter, const store::Writer& out) {
  out.list("pair", outvoter.pairs);
  if (outvoter.pairs.empty()) return;
  out.floats("thresholds", outvoter.thresholds);
  out.set("ramp", outvoter.ramp);
}

Outvoter Outvoter::load(const store::Reader& in, std::span<const std::size_t> components) {
  Outvoter outvoter;
  outvoter.pairs = in.list("pair", [&](const store::Reader& from) {
    ViewPair pair{from.count("first"), from.count("second"), {}, from.floats("correlations")};
    const std::size_t directions = pair.correlations.size();
    from.require(std::max(pair.first, pair.second) < components.size(), "second");
    from.require(
        directions <= ViewPair::most_directions &&
            std::ranges::all_of(pair.correlations, [](float rho) { return rho >= 0 && rho < 1; }),
        "correlations");
    std::ranges::copy(from.tensor("coefficients", 1, pair.coefficients.size()).row(0),
                      pair.coefficients.begin());
    if (directions == 0) return pair;
    pair.axes = {from.tensor("first_axes", components[pair.first], directions),
                 from.tensor("second_axes", components[pair.second], directions)};
    return pair;
  });
  if (outvoter.pairs.empty()) return outvoter;
  outvoter.thresholds = in.floats("thresholds");
  in.require(outvoter.thresholds.size() == components.size(), "thresholds");
  outvoter.ramp = in.number("ramp", 1e-3, 1e3);
  return outvoter;
}

}  // namespace manyview::fusion
