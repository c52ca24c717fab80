#include "outcome/survival/baseline.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <set>

#include "base/messages.hpp"
#include "dataset/labels.hpp"
#include "linalg/microaggregation.hpp"

namespace manyview::outcome {
namespace {

constexpr double slope_ridge = 4;  // towards 1, for when events are few
constexpr std::size_t most_knots = 400;
constexpr std::size_t steps_between_knots = 10;

void add_step(metrics::Steps& steps, double time, double value) {
  steps.times.push_back(time);
  steps.values.push_back(value);
}

// The runs do not overlap, or the difference of two means could give one time back. Where a whole
// run is tied, as in yearly visits, a second knot at that time keeps the jump.
metrics::Steps knots_of(const metrics::Steps& hazard, std::vector<FollowUp> all) {
  std::ranges::sort(all, {}, &FollowUp::time);
  const auto runs = std::clamp<std::size_t>(all.size() / linalg::least_averaged, 1, most_knots);
  metrics::Steps knots;
  for (std::size_t run = 0; run < runs; ++run) {
    const std::size_t first = run * all.size() / runs, end = (run + 1) * all.size() / runs;
    double excess = 0;
    for (std::size_t i = first; i < end; ++i) excess += all[i].time - all[first].time;
    const double time = all[first].time + excess / static_cast<double>(end - first);
    if (run > 0 && time <= knots.times.back()) continue;
    // In floats, as its file will hold it.
    if (excess == 0) add_step(knots, time, static_cast<float>(hazard.before(time)));
    add_step(knots, time, static_cast<float>(hazard.at(time)));
  }
  return knots;
}

metrics::Steps between(const metrics::Steps& knots, std::size_t substeps) {
  metrics::Steps steps;
  double from = 0, level = 0;
  for (std::size_t k = 0; k < knots.times.size(); ++k) {
    const double to = knots.times[k], reached = knots.values[k];
    for (std::size_t step = 1; step < substeps && to > from && reached > level; ++step) {
      const double along = static_cast<double>(step) / static_cast<double>(substeps);
      add_step(steps, std::lerp(from, to, along), std::lerp(level, reached, along));
    }
    if (k + 1 == knots.times.size() || knots.times[k + 1] > to) add_step(steps, to, reached);
    from = to;
    level = reached;
  }
  return steps;
}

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
  knots = knots_of(hazard, follow_ups);
  substeps = steps_between_knots;
  hazard = between(knots, substeps);
}

double Baseline::survival(double risk, double time) const {
  return always_answers || time <= hazard.times.back() ? last_known_survival(risk, time) : NAN;
}

double Baseline::last_known_survival(double risk, double time) const {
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
           "the time {} is past the follow-up, which ends at {:g}, so s_{} is {}; check the unit "
           "of time",
           typed, hazard.times.back(), typed,
           always_answers ? "only the chance at that end" : "empty");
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
  for (const double time : knots.times) {
    const auto pair = std::bit_cast<std::array<std::int32_t, 2>>(time);
    halves.insert(halves.end(), pair.begin(), pair.end());
  }
  out.set("slope", slope);
  out.integers("times", halves);
  out.floats("hazard", std::vector<float>(knots.values.begin(), knots.values.end()));
  out.count("substeps", substeps);
  if (always_answers) out.count("always_answers", 1);
}

void Baseline::load(const store::Reader& model) {
  const store::Reader in = model.in("outcome");
  const std::vector<float> values = in.floats("hazard");
  const std::vector<std::int32_t> halves = in.integers("times");
  in.require(!values.empty() && halves.size() == 2 * values.size(), "times");
  slope = in.number("slope", 0, 1e3);
  knots.values.assign(values.begin(), values.end());
  for (std::size_t at = 0; at < halves.size(); at += 2) {
    knots.times.push_back(std::bit_cast<double>(std::array{halves[at], halves[at + 1]}));
    in.require(std::isfinite(knots.times.back()), "times");
  }
  always_answers = in.has("always_answers");
  substeps = in.count("substeps", 100);
  hazard = between(knots, substeps);
}

}  // namespace manyview::outcome
