#include "fusion/outvoter.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "platform/per_thread.hpp"

namespace manyview::fusion {
namespace {

constexpr float most_log_odds = 8;  // of one pair

}  // namespace

linalg::MatchModel::Predictors ViewPair::predictors(const experts::Link& link, Readings one,
                                                    Readings other) const {
  thread_local auto& space = platform::per_thread<Buffer>(2, most_directions);
  const Block variates = space.all().col_slice(0, model.correlations.size());
  if (const auto& [own, theirs] = model.axes; variates.cols > 0) {
    kernels::multiply(one.components.row_slice(first, 1).col_slice(0, own.rows()), own,
                      variates.top(1));
    kernels::multiply(other.components.row_slice(second, 1).col_slice(0, theirs.rows()), theirs,
                      variates.row_slice(1, 1));
  }
  return model.predictors(variates.row(0), variates.row(1),
                          link.agreement(one.opinions.row(first), other.opinions.row(second)));
}

// The other views repeat each other, so past two of them their sum counts by its root.
std::size_t Outvoter::suspect(const experts::Link& link, Readings row, std::span<const float> trust,
                              std::span<float> suspicions) const {
  thread_local auto& partners = platform::per_thread<std::vector<float>>();
  partners.assign(trust.size(), 0);
  std::ranges::fill(suspicions, 0.0F);
  std::size_t compared = 0;
  for (const ViewPair& pair : pairs) {
    if (std::min(trust[pair.first], trust[pair.second]) < ViewPair::least_trust) continue;
    const float log_odds = std::clamp(pair.model.log_odds(pair.predictors(link, row, row)),
                                      -most_log_odds, most_log_odds);
    for (const std::size_t v : {pair.first, pair.second}) {
      suspicions[v] -= log_odds;
      ++partners[v];
    }
    ++compared;
  }
  for (std::size_t v = 0; v < trust.size(); ++v) {
    suspicions[v] =
        partners[v] == 0 ? -INFINITY : suspicions[v] / std::sqrt(std::max(partners[v] / 2, 1.0F));
  }
  return compared;
}

// The likeliest culprit decides how much trust is lost, and the views share that loss by their
// odds.
Outvoter::Verdict Outvoter::judge(const experts::Link& link, Readings row,
                                  std::span<float> trust) const {
  thread_local auto& odds = platform::per_thread<std::vector<float>>();
  odds.resize(trust.size());
  const std::size_t compared = suspect(link, row, trust, odds);
  if (compared == 0) return {};
  float excess = -INFINITY;
  for (std::size_t v = 0; v < odds.size(); ++v) excess = std::max(excess, odds[v] - thresholds[v]);
  const float mismatch = 1 / (1 + std::exp(ramp / 2 - excess));
  const float loss = std::clamp(excess / ramp, 0.0F, 1.0F);
  if (compared == 1 || loss == 0) return {mismatch, loss};
  for (std::size_t v = 0; v < odds.size(); ++v)
    odds[v] = std::exp(odds[v] - thresholds[v] - excess);
  const float total = kernels::sum(odds);
  for (std::size_t v = 0; v < odds.size(); ++v) trust[v] *= 1 - loss * odds[v] / total;
  return {mismatch, 0};
}

void save(const ViewPair& pair, const store::Writer& out) {
  out.count("first", pair.first);
  out.count("second", pair.second);
  out.floats("coefficients", pair.model.coefficients);
  out.floats("correlations", pair.model.correlations);
  if (pair.model.correlations.empty()) return;
  out.tensor("first_axes", pair.model.axes.first);
  out.tensor("second_axes", pair.model.axes.second);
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
    ViewPair pair{
        from.count("first"), from.count("second"), {.correlations = from.floats("correlations")}};
    const std::size_t directions = pair.model.correlations.size();
    from.require(std::max(pair.first, pair.second) < components.size(), "second");
    from.require(directions <= ViewPair::most_directions &&
                     std::ranges::all_of(pair.model.correlations,
                                         [](float rho) { return rho >= 0 && rho < 1; }),
                 "correlations");
    std::ranges::copy(from.tensor("coefficients", 1, pair.model.coefficients.size()).row(0),
                      pair.model.coefficients.begin());
    if (directions == 0) return pair;
    pair.model.axes = {from.tensor("first_axes", components[pair.first], directions),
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
