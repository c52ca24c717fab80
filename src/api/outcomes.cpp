#include "manyview/outcomes.hpp"

#include <cmath>

#include "outcome/survival/baseline.hpp"
#include "supervised/model.hpp"

namespace manyview {
namespace {

const outcome::Baseline& baseline_of(const SurvivalModel& model) {
  return dynamic_cast<const outcome::Baseline&>(*model.fit<supervised::Model>()->calibration);
}

}  // namespace

Regressor Regressor::train(const Views& views, std::span<const double> values,
                           const TrainOptions& options, const Run& run, const Labels& groups) {
  const SampleInfo info{
      .task = "regress", .values = {values.begin(), values.end()}, .groups = groups};
  return Regressor(SupervisedModel::train({views, info, run}, options, run));
}

SurvivalModel SurvivalModel::train(const Views& views, std::span<const FollowUp> follow_ups,
                                   const TrainOptions& options, const Run& run,
                                   const Labels& groups) {
  SampleInfo info{.task = "survival", .groups = groups};
  for (const auto [time, event] : follow_ups) {
    info.values.push_back(time);
    info.statuses.emplace_back(event ? "1" : "0");
  }
  return SurvivalModel(SupervisedModel::train({views, info, run}, options, run));
}

double SurvivalModel::survival(double risk, double time) const {
  return baseline_of(*this).survival(risk, time);
}

std::span<const double> SurvivalModel::times() const { return baseline_of(*this).hazard.times; }

double concordance(std::span<const double> risks, std::span<const double> times,
                   const Labels& statuses) {
  dataset::require_one_a_row(times.size(), risks.size(), "times");
  const std::vector<FollowUp> follow_ups = dataset::to_follow_ups(times, statuses, {}, {});
  Rows known = row_range(0, risks.size());
  std::erase_if(known,
                [&](std::size_t row) { return std::isnan(follow_ups[row].time + risks[row]); });
  return metrics::harrell_concordance(items_at<FollowUp>(follow_ups, known), items_at(risks, known))
      .value.value_or(NAN);
}

}  // namespace manyview
