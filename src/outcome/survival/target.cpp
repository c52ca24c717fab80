#include <algorithm>
#include <cmath>

#include "outcome/survival/baseline.hpp"
#include "outcome/survival/judge.hpp"

namespace manyview::outcome {
namespace {

// An opinion η is the log of a hazard ratio. With H the Nelson-Aalen hazard up to a row's time, and
// δ 1 for an event, the loss is that of proportional hazards with a known baseline: H e^η − δη.
// Unlike Cox's partial likelihood, it is a sum over rows.
class Survival final : public OrderedTarget {
 public:
  Survival(const std::vector<FollowUp>& follow_ups, const Rows& rows)
      : OrderedTarget(follow_ups.size()), follow_ups_(follow_ups), hazards_(follow_ups.size()) {
    std::vector<FollowUp> known;
    std::vector<double> times(follow_ups.size());
    Rows events, censored;
    for (const std::size_t row : rows) {
      known.push_back(follow_ups[row]);
      times[row] = follow_ups[row].time;
      (follow_ups[row].event ? events : censored).push_back(row);
    }
    const metrics::Steps hazard = metrics::cumulative_hazard(known);
    for (const std::size_t row : rows) {
      hazards_[row] = static_cast<float>(hazard.at(times[row]));
      residuals_[row] = (follow_ups[row].event ? 1 : 0) - hazards_[row];  // the martingale residual
    }
    add_strata(events, times, 3);
    add_strata(censored, times, 2);
  }

 private:
  // Past a limit the exponential goes on as its tangent, so that one wrong row cannot outweigh all.
  [[nodiscard]] Loss loss(std::size_t row, float opinion) const override {
    constexpr float limit = 3;
    const float expected = hazards_[row] * std::exp(std::min(opinion, limit));
    const float event = follow_ups_[row].event ? 1 : 0;
    return {expected * (1 + std::max(opinion - limit, 0.0F)) - event * opinion, expected - event,
            expected};
  }

  [[nodiscard]] std::string score_name() const override { return "concordance"; }

  [[nodiscard]] double score(std::span<const std::size_t> rows, std::span<const float> weights,
                             ConstBlock pooled) const override {
    std::vector<FollowUp> truths;
    std::vector<double> risks;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      truths.push_back(follow_ups_[rows[i]]);
      risks.push_back(pooled[i][0]);
    }
    return metrics::weighted_concordance(truths, risks, weights).value.value_or(0.5);
  }

  // So that few events among many rows are all held out.
  [[nodiscard]] bool balances_strata() const override { return true; }

  [[nodiscard]] std::shared_ptr<const Calibration> uncalibrated() const override {
    return std::make_shared<Baseline>();
  }

  [[nodiscard]] std::shared_ptr<const Calibration> calibrate(
      const HeldOutAnswers& held_out) const override {
    return recalibrate(Baseline(), 0, held_out);
  }

  void to_opinion(const Predictions& predictions, std::size_t i,
                  std::span<float> opinion) const override {
    if (!std::isnan(predictions[i].risk)) opinion[0] = static_cast<float>(predictions[i].risk);
  }

  [[nodiscard]] std::shared_ptr<const Calibration> recalibrate(
      const Calibration& calibration, double /*flattered*/,
      const HeldOutOpinions& nested) const override {
    auto baseline = std::make_shared<Baseline>();
    baseline->fit(follow_ups_, nested);
    baseline->slope *= dynamic_cast<const Baseline&>(calibration).slope;
    return baseline;
  }

  std::vector<FollowUp> follow_ups_;
  std::vector<float> hazards_;
};

class SurvivalKind final : public Kind {
 public:
  SurvivalKind()
      : Kind({"survival", "survival", "concordance", false, {"event", "event_value", "times"}}) {}

  void check(const SampleInfo& info, const dataset::Place& place, const Run& run) const override {
    const std::vector<FollowUp> all = follow_ups(info, place);
    dataset::require_clear_statuses(info, all);
    const Rows known = dataset::known_rows(all, row_range(0, all.size()), place);
    dataset::warn_of_codes(items_at<double>(info.values, known), run);
  }

  // A censored time is no outcome: the day of enrolment may well give it. No honest column comes
  // near the time of an event, so the bar for that is low.
  [[nodiscard]] std::vector<dataset::Aspect> aspects(const SampleInfo& info) const override {
    dataset::Aspect status{"the status", {}}, time{"the time of the event", {}, false, 0.35, false};
    for (const auto [own, event] : follow_ups(info)) {
      status.values.push_back(std::isnan(own) ? own : static_cast<double>(event));
      time.values.push_back(event ? own : NAN);
    }
    return {status, time};
  }

  [[nodiscard]] std::vector<metrics::Response> responses(const SampleInfo& info) const override {
    metrics::Response response{metrics::Response::Family::cox};
    for (const auto [time, event] : follow_ups(info)) {
      response.values.push_back(time);
      response.events.push_back(event ? 1 : 0);
    }
    return {response};
  }

  [[nodiscard]] std::shared_ptr<const Target> target(const SampleInfo& info, const Rows& usable,
                                                     const TrainOptions& /*options*/,
                                                     const Run& /*run*/) const override {
    const std::vector<FollowUp> all = follow_ups(info);
    return std::make_shared<Survival>(all, dataset::known_rows(all, usable));
  }

  [[nodiscard]] std::unique_ptr<Judge> judge(const SampleInfo& info, const Rows& usable,
                                             const Calibration* /*saved*/) const override {
    return judge_survival(target(info, usable, {}, {}), follow_ups(info));
  }

  [[nodiscard]] std::shared_ptr<const Calibration> load(
      const store::Reader& in, const TrainOptions& /*options*/) const override {
    auto baseline = std::make_shared<Baseline>();
    baseline->load(in);
    return baseline;
  }

 private:
  static std::vector<FollowUp> follow_ups(const SampleInfo& info,
                                          const dataset::Place& place = {}) {
    return dataset::to_follow_ups(info.values, info.statuses, info.event_value, place);
  }
};

}  // namespace

const Kind& survival_kind() {
  static const SurvivalKind kind;
  return kind;
}

}  // namespace manyview::outcome
