#include "outcome/survival/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/messages.hpp"
#include "charts/axes.hpp"
#include "charts/survival.hpp"
#include "metrics/significance.hpp"
#include "outcome/survival/baseline.hpp"

namespace manyview::outcome {
namespace {

using namespace charts;
using FollowUps = std::vector<FollowUp>;

constexpr auto survival_terms = std::to_array<Term>({
    {"concordance", "Concordance", "Harrell's: pairs in the right order; 0.5 is chance", false},
    {"uno_concordance", "Uno's concordance", "The same, allowing for censoring", false},
    {"integrated_brier_score", "Integrated Brier score", "Squared error of the curves; 0 is best",
     false, Term::Better::lower},
    {"baseline_brier_score", "Baseline Brier score", "The same with one curve for everyone", false,
     Term::Better::neither},
    {"curve_calibration_error", "Calibration error", "Gap between predicted and observed survival",
     true, Term::Better::lower},
});

class SurvivalJudge final : public Judge {
 public:
  SurvivalJudge(std::shared_ptr<const Target> target, FollowUps follow_ups)
      : Judge(std::move(target)), follow_ups_(std::move(follow_ups)) {
    constexpr int spans = 20;
    FollowUps sorted;
    for (std::size_t row = 0; row < follow_ups_.size(); ++row) {
      if (strata().codes[row] != dataset::EncodedLabels::none) sorted.push_back(follow_ups_[row]);
    }
    std::ranges::sort(sorted, {}, &FollowUp::time);
    median_ = sorted[sorted.size() / 2].time;
    censoring_ = metrics::censoring_curve(sorted);
    for (int step = 0; step <= spans; ++step) {
      times_.push_back(std::lerp(sorted[sorted.size() / 10].time,
                                 sorted[sorted.size() * 8 / 10].time, 1.0 * step / spans));
    }
  }

 private:
  // Weeks, months and years are at least four times apart.
  void compare(const Calibration& model, const Run& run) const override {
    const std::vector<double>& times = dynamic_cast<const Baseline&>(model).knots.times;
    const double usual = times[times.size() / 2];
    if (median_ <= 4 * usual && usual <= 4 * median_) return;
    warn(run,
         "the median time is {:g}, and it was about {:.3g} in training; check that the units are "
         "the same, or the curves' scores mean nothing",
         median_, usual);
  }

  // By reverse Kaplan-Meier (Schemper and Smith, 1996): an early event does not shorten it.
  [[nodiscard]] std::string on_follow_up() const {
    const auto half = std::ranges::find_if(censoring_.values, [](double x) { return x <= 0.5; });
    if (half == censoring_.values.end()) return "";
    return fmt::format(" The median follow-up is {:g}.",
                       censoring_.times[half - censoring_.values.begin()]);
  }

  // The loss is the integrated Brier score, and the forecast the survival to the median time.
  void grade(const Calibration& model, const Prediction& answer, Mark& mark) const override {
    if (!std::isnan(answer.risk)) mark.value = answer.risk;
    const auto& baseline = dynamic_cast<const Baseline&>(model);
    const auto survival = [&](std::size_t, double at) {
      return baseline.last_known_survival(mark.value, at);
    };
    mark.forecast = survival(0, median_);
    mark.loss =
        metrics::integrated_brier_score({&follow_ups_[mark.row], 1}, times_, censoring_, survival)
            .value.value_or(0);
  }

  // Only risks of one model are compared, so each fold has a concordance of its own.
  template <class Concordance>
  [[nodiscard]] metrics::Metric within_folds(std::span<const Mark> marks, const Rows& picked,
                                             const Concordance& concordance) const {
    std::map<std::size_t, Rows> folds;
    for (const std::size_t at : picked) folds[marks[at].fold].push_back(at);
    metrics::Metric metric;
    metrics::Mean mean;
    double events = 0;
    for (const auto& [fold, own] : folds) {
      const auto [truths, risks] = paired(follow_ups_, marks, own);
      metric = concordance(truths, risks);
      if (metric.value) mean.add(*metric.value, static_cast<double>(own.size()));
      events += static_cast<double>(std::ranges::count(truths, true, &FollowUp::event));
    }
    metric.value = mean.value();
    metric.trials = 2 * events;  // an event tells about as much as two coin flips
    return metric;
  }

  [[nodiscard]] metrics::Metric first_score(std::span<const Mark> marks,
                                            const Rows& picked) const override {
    return within_folds(marks, picked, metrics::harrell_concordance);
  }

  // The mean predicted survival to the median time, and Kaplan and Meier's.
  [[nodiscard]] Point predicted_and_observed(std::span<const Mark> marks,
                                             const Rows& picked) const {
    metrics::Mean predicted;
    for (const std::size_t at : picked) predicted.add(marks[at].forecast);
    return {*predicted.value(),
            metrics::kaplan_meier(paired(follow_ups_, marks, picked).first).at(median_)};
  }

  [[nodiscard]] metrics::Metrics scores(const Answers& answers, const Rows& picked) const override {
    const std::vector<Mark>& marks = answers.marks;
    const FollowUps truths = paired(follow_ups_, marks, picked).first;
    const metrics::Steps everyone = metrics::kaplan_meier(truths);
    metrics::Metric baseline = metrics::integrated_brier_score(
        truths, times_, censoring_, [&](std::size_t, double time) { return everyone.at(time); });
    metrics::Metric brier = baseline;
    baseline.name = "baseline_brier_score";
    metrics::Mean loss, gap;
    for (const std::size_t at : picked) loss.add(marks[at].loss);
    if (brier.value) brier.value = loss.value();
    for (const Rows& third : quantile_groups(marks, picked, 3)) {
      const auto [predicted, observed] = predicted_and_observed(marks, third);
      gap.add(std::abs(predicted - observed));
    }
    const auto uno = [&](const FollowUps& own, const std::vector<double>& risks) {
      return metrics::uno_concordance(own, risks, censoring_, times_.back());
    };
    return {first_score(marks, picked), within_folds(marks, picked, uno), brier, baseline,
            gap.as("curve_calibration_error")};
  }

  void add_truths(Result& table, const Rows& rows) const override {
    table.add("truth", [&](std::size_t at) { return follow_ups_[rows[at]].time; });
    std::ranges::rotate(table.columns, table.columns.end() - 1);
    table.add("event", [&](std::size_t at) { return follow_ups_[rows[at]].event; });
  }

  [[nodiscard]] Wording wording() const override {
    return {"time to an event",
            "survival model",
            "risk",
            survival_terms,
            {"concordance", "uno_concordance", "integrated_brier_score"},
            {"concordance", "integrated_brier_score", "curve_calibration_error"},
            "Furthest off",
            {"Follow-up", "Risk"}};
  }

  [[nodiscard]] std::vector<Finding> findings(const Evaluation& evaluation,
                                              const Answers& answers) const override {
    const Scorecard& overall = evaluation.overall;
    return {
        {"Does it tell who is at risk?",
         fmt::format(
             "On samples that it had not seen, its concordance is {}: that is how often, of two "
             "samples, the one with the earlier event has the higher risk. Guessing scores 0.5. "
             "The hazard ratio of the third at highest risk over that at lowest is {}.",
             with_interval(overall["concordance"]), hazard_ratio(evaluation, answers))},
        {"Can its curves be trusted?",
         fmt::format(
             "At the median time, {:g}, predicted and observed survival are {:.1f} points apart on "
             "average. The curves' squared error is {}, against {} with one curve for everyone.{}",
             median_, 100 * *overall["curve_calibration_error"].value,
             text_of(overall["integrated_brier_score"]), text_of(overall["baseline_brier_score"]),
             on_follow_up())}};
  }

  [[nodiscard]] std::vector<FollowUps> thirds_by_risk(const Answers& answers) const {
    std::vector<FollowUps> groups;
    for (const Rows& rows : thirds(answers, "").rows)
      groups.push_back(items_at<FollowUp>(follow_ups_, rows));
    return groups;
  }

  // The interval and the test hold only for independent samples.
  [[nodiscard]] std::string hazard_ratio(const Evaluation& evaluation,
                                         const Answers& answers) const {
    const std::vector<FollowUps> groups = thirds_by_risk(answers);
    metrics::Response response{metrics::Response::Family::cox};
    metrics::Numbers is_high;
    for (const FollowUps* group : {&groups.front(), &groups.back()}) {
      if (std::ranges::count(*group, true, &FollowUp::event) == 0)
        return "undefined, since one has no event";
      for (const auto [time, event] : *group) {
        response.values.push_back(time);
        response.events.push_back(event ? 1 : 0);
        is_high.push_back(group == groups.data() ? 0 : 1);
      }
    }
    const metrics::Regression fit = regress(response, row_range(0, is_high.size()), {is_high});
    const double ratio = std::exp(fit.slopes[0]), factor = std::exp(1.96 * fit.standard_error);
    if (evaluation.groups < evaluation.overall.rows) return fmt::format("{:.3g}", ratio);
    return fmt::format("{:.3g} ({:.3g} to {:.3g}); log-rank p = {:.2g}", ratio, ratio / factor,
                       ratio * factor, metrics::log_rank(groups));
  }

  [[nodiscard]] std::vector<Card> cards(const Evaluation& evaluation,
                                        const Answers& answers) const override {
    Series groups;
    for (const Rows& group :
         quantile_groups(answers.marks, row_range(0, answers.first_repeat),
                         std::clamp<std::size_t>(answers.first_repeat / 60, 3, 10))) {
      const auto [predicted, observed] = predicted_and_observed(answers.marks, group);
      groups.points.push_back({100 * predicted, 100 * observed});
    }
    Plot curves = survival_curves({"Low risk", "Middle", "High risk"}, thirds_by_risk(answers));
    curves.note = "Hazard ratio " + hazard_ratio(evaluation, answers);
    return {{"Survival by predicted risk",
             "Kaplan-Meier curves of thirds of the samples, by the risk that a model gave them "
             "without having seen them. The hazard ratio is of high risk over low.",
             curves},
            {"Predicted against observed",
             fmt::format("Survival to the median time, {:g}, in groups of like "
                         "risk. Below the diagonal the model is too hopeful.",
                         median_),
             square_plot("Predicted, %", "Kaplan-Meier, %", {diagonal(), groups})}};
  }

  [[nodiscard]] MarkerGroups marker_groups(const Evaluation& /*evaluation*/,
                                           const Answers& answers) const override {
    return thirds(answers, "risk");
  }

  [[nodiscard]] std::vector<Cell> mistake(const Mark& mark, const Prediction& /*answer*/,
                                          metrics::Mean /*right*/) const override {
    const auto [time, event] = follow_ups_[mark.row];
    return {number(fmt::format("{:g}, {}", time, event ? "event" : "censored")),
            number(fmt::format("{:.4g}", mark.value))};
  }

  FollowUps follow_ups_;
  double median_;
  metrics::Steps censoring_;
  std::vector<double> times_;  // evenly from the 10th to the 80th percentile of the follow-up
};

}  // namespace

std::unique_ptr<Judge> judge_survival(std::shared_ptr<const Target> target, FollowUps follow_ups) {
  return std::make_unique<SurvivalJudge>(std::move(target), std::move(follow_ups));
}

}  // namespace manyview::outcome
