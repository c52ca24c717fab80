#include "outcome/survival/baseline.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <set>

#include "base/messages.hpp"
#include "dataset/labels.hpp"

namespace manyview::outcome {
namespace {

constexpr double slope_ridge = 4;  // towards 1, for when events are few

}  // namespace

// With Breslow's H at the current slope, Σ w x (δ − H e^risk) is the derivative of Cox's partial
// likelihood. It falls as the slope rises, so bisection finds its root.
void Baseline::fit(std::span<const FollowUp> all, const HeldOutOpinions& held_out) {
  const std::vector<FollowUp> follow_ups = items_at(all, held_out.rows);
  const std::vector<double> weights(held_out.weights.begin(), held_out.weights.end());
  std::vector<double> risks(weights.size());
  const auto opinion = [&](std::size_t i) -> double { return held_out.opinions[i][0]; };
  double low = 0.05, high = 4;
  for (int step = 0; step < 14; ++step) {
    slope = static_cast<float>((low + high) / 2);
    for (std::size_t i = 0; i < risks.size(); ++i)
      risks[i] = std::clamp(slope * opinion(i), -30.0, 30.0);
    hazard = metrics::cumulative_hazard(follow_ups, risks, weights);
    double derivative = slope_ridge * (1 - slope);
    for (std::size_t i = 0; i < risks.size(); ++i) {
      const double expected = hazard.at(follow_ups[i].time) * std::exp(risks[i]);
      derivative += weights[i] * opinion(i) * ((follow_ups[i].event ? 1 : 0) - expected);
    }
    (derivative > 0 ? low : high) = slope;
  }
  const double end = std::ranges::max(follow_ups, {}, &FollowUp::time).time;
  if (hazard.times.empty() || end > hazard.times.back()) {
    hazard.values.push_back(hazard.at(end));
    hazard.times.push_back(end);
  }
  for (double& value : hazard.values)
    value = static_cast<float>(value);  // as its file will hold it
}

double Baseline::survival(double risk, double time) const {
  return std::exp(-hazard.at(time) * std::exp(std::min(risk, 100.0)));
}

void Baseline::complete(Prediction& answer, const Pooled& row, double /*coverage*/) const {
  answer.risk = slope * row.opinion;
  const auto reached =
      std::ranges::lower_bound(hazard.values, std::numbers::ln2 * std::exp(-answer.risk));
  if (reached != hazard.values.end())
    answer.median_time = hazard.times[reached - hazard.values.begin()];
}

Result Baseline::columns(const Predictions& all, const PredictOptions& options,
                         const Run& run) const {
  Result table{all.size()};
  add_column(table, "risk", all, &Prediction::risk);
  table.add("median_time", [&](std::size_t row) { return all[row].median_time.value_or(NAN); });
  add_column(table, "vacuity", all, &Prediction::vacuity);
  add_column(table, "conflict", all, &Prediction::conflict);
  for (std::set<std::string> seen; const std::string& typed : options.times) {
    const double time = dataset::as_number(typed).value_or(-1);
    if (time < 0) refuse("'{}' is among the times; give numbers from 0, such as 12 and 60", typed);
    if (!seen.insert(typed).second) continue;
    if (time > hazard.times.back()) {
      warn(run,
           "the time {} is past the follow-up, which ends at {}, so s_{} is the chance at that "
           "end; check the unit of time",
           typed, hazard.times.back(), typed);
    }
    table.add("s_" + typed, [&](std::size_t row) { return survival(all[row].risk, time); });
  }
  add_columns(table, "trust_", all.views(), all, &Prediction::trust);
  return table;
}

// A time keeps all its bits, as two integers, so that a step stays at exactly the time given.
void Baseline::save(const store::Writer& model) const {
  const store::Writer out = model.in("outcome");
  std::vector<std::int32_t> halves;
  for (const double time : hazard.times) {
    const auto pair = std::bit_cast<std::array<std::int32_t, 2>>(time);
    halves.insert(halves.end(), pair.begin(), pair.end());
  }
  out.set("slope", slope);
  out.integers("times", halves);
  out.floats("hazard", std::vector<float>(hazard.values.begin(), hazard.values.end()));
}

void Baseline::load(const store::Reader& model) {
  const store::Reader in = model.in("outcome");
  const std::vector<float> values = in.floats("hazard");
  const std::vector<std::int32_t> halves = in.integers("times");
  in.require(!values.empty() && halves.size() == 2 * values.size(), "times");
  slope = in.number("slope", 0, 1e3);
  hazard.values.assign(values.begin(), values.end());
  for (std::size_t at = 0; at < halves.size(); at += 2) {
    hazard.times.push_back(std::bit_cast<double>(std::array{halves[at], halves[at + 1]}));
    in.require(std::isfinite(hazard.times.back()), "times");
  }
}

}  // namespace manyview::outcome
