#include <algorithm>
#include <cmath>
#include <map>

#include "dataset/outcomes.hpp"
#include "manyview/model_file.hpp"
#include "metrics/outcome_metrics.hpp"
#include "targets/measurements.hpp"
#include "targets/survival.hpp"
#include "validation/judge.hpp"

namespace manyview::validation {
namespace {

using FollowUps = std::vector<FollowUp>;

std::vector<double> times_of(std::span<const FollowUp> outcomes) {
  std::vector<double> times;
  for (const FollowUp& outcome : outcomes) times.push_back(outcome.time);
  return times;
}

FollowUps sorted_known(std::span<const FollowUp> outcomes) {
  FollowUps known(outcomes.begin(), outcomes.end());
  std::erase_if(known, [](const FollowUp& one) { return std::isnan(one.time); });
  std::ranges::sort(known, {}, &FollowUp::time);
  return known;
}

// The outcomes and the predictions of some guesses, side by side.
template <class Item>
std::pair<FollowUps, std::vector<double>> paired(std::span<const FollowUp> outcomes,
                                                 std::span<const Item> guesses,
                                                 const Rows& picked) {
  std::pair<FollowUps, std::vector<double>> pairs;
  for (const std::size_t at : picked) {
    pairs.first.push_back(outcomes[guesses[at].row]);
    pairs.second.push_back(guesses[at].value);
  }
  return pairs;
}

Answer supported(const Support& support, double value, double fallback) {
  Answer answer;
  answer.has_view = !std::isnan(value);
  answer.vacuity = support.vacuity;
  answer.conflict = support.conflict;
  answer.trust.assign(support.trust.begin(), support.trust.end());
  answer.value = answer.has_view ? value : fallback;
  return answer;
}

struct MeasurementRules {
  using Model = Regressor;
  static constexpr Task task = Task::regress;
  static constexpr auto from_bytes = regressor_from_bytes;

  MeasurementRules(const FollowUps& all, const Rows& known)
      : outcomes(all), target(std::make_shared<targets::Measurements>(times_of(all), known)) {}

  [[nodiscard]] Model train(const Part& part, const OutcomeOptions& options, const Labels& groups,
                            const Run& run) const {
    return Model::train(part.views, times_of(items_at<FollowUp>(outcomes, part.rows)), options, run,
                        groups);
  }

  [[nodiscard]] double average(const Rows& rows) const {
    metrics::Mean mean;
    for (const double value : times_of(items_at<FollowUp>(outcomes, rows))) {
      if (!std::isnan(value)) mean.add(value);
    }
    return mean.value().value_or(0);
  }

  [[nodiscard]] static std::vector<Answer> predict(const Model& model, const Views& views,
                                                   double coverage, double fallback,
                                                   const Run& run) {
    const Answers<Estimate> estimates = model.predict(views, {coverage}, run);
    std::vector<Answer> answers;
    for (std::size_t i = 0; i < estimates.size(); ++i) {
      Answer& answer = answers.emplace_back(supported(estimates[i], estimates[i].value, fallback));
      answer.lower = estimates[i].lower;
      answer.upper = estimates[i].upper;
    }
    return answers;
  }

  void add_loss(const Model& /*model*/, Answer& answer) const {
    answer.loss = std::pow(outcomes[answer.row].time - answer.value, 2);
  }

  template <class Item>
  [[nodiscard]] metrics::Metric first_score(std::span<const Item> guesses,
                                            const Rows& picked) const {
    const auto [truths, values] = paired(outcomes, guesses, picked);
    return metrics::r_squared(times_of(truths), values);
  }

  [[nodiscard]] metrics::Metrics scores(std::span<const Answer> answers, const Rows& picked) const {
    metrics::Mean covered, width;
    for (const std::size_t at : picked) {
      const Answer& answer = answers[at];
      const double truth = outcomes[answer.row].time;
      if (!answer.has_view) continue;
      covered.add(answer.lower <= truth && truth <= answer.upper ? 1 : 0);
      width.add(answer.upper - answer.lower);
    }
    constexpr std::string_view why = "no sample has a view that the model knows";
    const auto [truths, values] = paired(outcomes, answers, picked);
    const std::vector<double> measured = times_of(truths);
    return {metrics::r_squared(measured, values), metrics::mean_absolute_error(measured, values),
            covered.as_share("interval_coverage", why), width.as("interval_width", why)};
  }

  FollowUps outcomes;
  std::shared_ptr<const experts::Target> target;
};

struct SurvivalRules {
  using Model = SurvivalModel;
  static constexpr Task task = Task::survival;
  static constexpr auto from_bytes = survival_model_from_bytes;

  SurvivalRules(const FollowUps& all, const Rows& known)
      : outcomes(all),
        target(std::make_shared<targets::Survival>(all, known)),
        horizon(median_follow_up(all)) {
    constexpr int spans = 20;
    const FollowUps sorted = sorted_known(all);
    censoring = metrics::censoring_curve(sorted);
    for (int step = 0; step <= spans; ++step) {
      times.push_back(std::lerp(sorted[sorted.size() / 10].time,
                                sorted[sorted.size() * 8 / 10].time, 1.0 * step / spans));
    }
  }

  [[nodiscard]] Model train(const Part& part, const OutcomeOptions& options, const Labels& groups,
                            const Run& run) const {
    return Model::train(part.views, items_at<FollowUp>(outcomes, part.rows), options, run, groups);
  }

  [[nodiscard]] static double average(const Rows& /*rows*/) { return 0; }

  [[nodiscard]] static std::vector<Answer> predict(const Model& model, const Views& views,
                                                   double /*coverage*/, double fallback,
                                                   const Run& run) {
    const Answers<Prognosis> outlooks = model.predict(views, run);
    std::vector<Answer> answers;
    for (std::size_t i = 0; i < outlooks.size(); ++i) {
      answers.push_back(supported(outlooks[i], outlooks[i].risk, fallback));
      answers.back().median_time = outlooks[i].median_time;
    }
    return answers;
  }

  void add_loss(const Model& model, Answer& answer) const {
    const auto survival = [&](std::size_t, double at) { return model.survival(answer.value, at); };
    answer.survival = survival(0, horizon);
    answer.loss =
        metrics::integrated_brier_score({&outcomes[answer.row], 1}, times, censoring, survival)
            .value.value_or(0);
  }

  // Only risks of one model are compared, so each fold has a concordance of its own.
  template <class Item, class Concordance>
  [[nodiscard]] metrics::Metric within_folds(std::span<const Item> guesses, const Rows& picked,
                                             const Concordance& concordance) const {
    std::map<std::size_t, Rows> folds;
    for (const std::size_t at : picked) folds[guesses[at].fold].push_back(at);
    metrics::Metric metric;
    metrics::Mean mean;
    double events = 0;
    for (const auto& [fold, own] : folds) {
      const auto [truths, risks] = paired(outcomes, guesses, own);
      metric = concordance(truths, risks);
      if (metric.value) mean.add(*metric.value, static_cast<double>(own.size()));
      events += static_cast<double>(std::ranges::count(truths, true, &FollowUp::event));
    }
    metric.value = mean.value();
    metric.trials = 2 * events;  // an event tells about as much as two coin flips
    return metric;
  }

  template <class Item>
  [[nodiscard]] metrics::Metric first_score(std::span<const Item> guesses,
                                            const Rows& picked) const {
    return within_folds(guesses, picked, metrics::harrell_concordance);
  }

  [[nodiscard]] metrics::Metrics scores(std::span<const Answer> answers, const Rows& picked) const {
    const FollowUps truths = paired(outcomes, answers, picked).first;
    const metrics::Steps everyone = metrics::kaplan_meier(truths);
    metrics::Metric baseline = metrics::integrated_brier_score(
        truths, times, censoring, [&](std::size_t, double time) { return everyone.at(time); });
    metrics::Metric brier = baseline;
    baseline.name = "baseline_brier_score";
    metrics::Mean loss, gap;
    for (const std::size_t at : picked) loss.add(answers[at].loss);
    if (brier.value) brier.value = loss.value();
    for (const Rows& third : quantile_groups(answers, picked, 3)) {
      const auto [predicted, observed] = predicted_and_observed(answers, third, outcomes, horizon);
      gap.add(std::abs(predicted - observed));
    }
    const auto uno = [&](const FollowUps& own, const std::vector<double>& risks) {
      return metrics::uno_concordance(own, risks, censoring, times.back());
    };
    return {first_score(answers, picked), within_folds(answers, picked, uno), brier, baseline,
            gap.as("curve_calibration_error")};
  }

  FollowUps outcomes;
  std::shared_ptr<const experts::Target> target;
  double horizon;
  metrics::Steps censoring;
  std::vector<double> times;  // evenly from the 10th to the 80th percentile of the follow-up
};

template <class Rules>
class TestedOutcomes final : public Tested {
 public:
  TestedOutcomes(Rules::Model model, const Rules& rules, double average)
      : model_(std::move(model)), rules_(rules), average_(average) {}

  [[nodiscard]] std::vector<Answer> answers(const Part& part, double coverage,
                                            const Run& run) const override {
    std::vector<Answer> all = Rules::predict(model_, part.views, coverage, average_, run);
    for (std::size_t i = 0; Answer & answer : all) {
      answer.row = part.rows[i++];
      rules_.add_loss(model_, answer);
    }
    return all;
  }

  [[nodiscard]] std::vector<double> guesses(const Part& part, const Run& run) const override {
    std::vector<double> values;
    for (const Answer& answer :
         Rules::predict(model_, part.views, PredictOptions().coverage, average_, run))
      values.push_back(answer.value);
    return values;
  }

  [[nodiscard]] Explanation explain(const Part& part, const ExplainOptions& options,
                                    const Run& run) const override {
    return manyview::explain(model_, part.views, options, run);
  }
  [[nodiscard]] const std::vector<ViewSchema>& views() const override { return model_.views(); }
  [[nodiscard]] const ClassifierSummary& summary() const override { return model_.summary(); }
  [[nodiscard]] std::string bytes() const override { return to_bytes(model_); }

 private:
  Rules::Model model_;
  const Rules& rules_;
  double average_;
};

template <class Rules>
class OutcomeJudge final : public Judge {
 public:
  OutcomeJudge(const FollowUps& outcomes, Rows known,
               Subject<OutcomeOptions, typename Rules::Model> subject)
      : known_(std::move(known)), rules_(outcomes, known_), subject_(std::move(subject)) {}

  [[nodiscard]] Task task() const override { return Rules::task; }
  [[nodiscard]] const dataset::EncodedLabels& strata() const override {
    return rules_.target->strata();
  }
  [[nodiscard]] std::unique_ptr<Judge> shuffled(const Rows& sources) const override {
    return std::make_unique<OutcomeJudge>(items_at<FollowUp>(rules_.outcomes, sources), known_,
                                          subject_);
  }

  [[nodiscard]] std::unique_ptr<Tested> train(const Part& part, const Labels& groups,
                                              std::size_t repeat, const Run& run) const override {
    using Own = TestedOutcomes<Rules>;
    if (has_saved_model())
      return std::make_unique<Own>(std::get<1>(subject_), rules_, rules_.average(known_));
    OutcomeOptions options = std::get<OutcomeOptions>(subject_);
    options.seed += repeat;
    return std::make_unique<Own>(rules_.train(part, options, groups, run), rules_,
                                 rules_.average(part.rows));
  }
  [[nodiscard]] std::unique_ptr<Tested> restore(const Part& part,
                                                std::string_view bytes) const override {
    return std::make_unique<TestedOutcomes<Rules>>(Rules::from_bytes(bytes), rules_,
                                                   rules_.average(part.rows));
  }
  [[nodiscard]] bool has_saved_model() const override { return subject_.index() == 1; }
  [[nodiscard]] std::uint64_t seed() const override {
    return has_saved_model() ? 0 : std::get<OutcomeOptions>(subject_).seed;
  }

  [[nodiscard]] metrics::Metrics scores(std::span<const Answer> answers,
                                        const Rows& picked) const override {
    return rules_.scores(answers, picked);
  }
  [[nodiscard]] metrics::Metric first_score(std::span<const Guess> guesses,
                                            const Rows& picked) const override {
    return rules_.first_score(guesses, picked);
  }
  [[nodiscard]] metrics::Metric fair_score(std::span<const Answer> answers,
                                           const Rows& picked) const override {
    return rules_.first_score(answers, picked);
  }

  [[nodiscard]] std::span<const float> residuals() const override {
    return rules_.target->residuals();
  }
  [[nodiscard]] std::span<const FollowUp> outcomes() const override { return rules_.outcomes; }

 private:
  Rows known_;
  Rules rules_;
  Subject<OutcomeOptions, typename Rules::Model> subject_;
};

}  // namespace

std::unique_ptr<Judge> judge_of(std::span<const double> values, const Rows& usable,
                                Subject<OutcomeOptions, Regressor> subject) {
  const Rows known = dataset::known_rows(values, usable);
  FollowUps outcomes(values.size(), {NAN});
  for (const std::size_t row : known) outcomes[row].time = values[row];
  return std::make_unique<OutcomeJudge<MeasurementRules>>(outcomes, known, std::move(subject));
}

std::unique_ptr<Judge> judge_of(std::span<const FollowUp> follow_ups, const Rows& usable,
                                Subject<OutcomeOptions, SurvivalModel> subject) {
  const Rows known = dataset::known_rows(follow_ups, usable);
  FollowUps outcomes(follow_ups.size(), {NAN});
  for (const std::size_t row : known) outcomes[row] = follow_ups[row];
  return std::make_unique<OutcomeJudge<SurvivalRules>>(outcomes, known, std::move(subject));
}

std::vector<Rows> quantile_groups(std::span<const Answer> answers, Rows picked, std::size_t count) {
  std::ranges::stable_sort(picked, {}, [&](std::size_t at) { return answers[at].value; });
  std::vector<Rows> parts(std::min(count, picked.size()));
  for (std::size_t i = 0; i < picked.size(); ++i)
    parts[i * parts.size() / picked.size()].push_back(picked[i]);
  return parts;
}

std::pair<double, double> predicted_and_observed(std::span<const Answer> answers,
                                                 const Rows& picked,
                                                 std::span<const FollowUp> outcomes,
                                                 double horizon) {
  metrics::Mean predicted;
  for (const std::size_t at : picked) predicted.add(answers[at].survival);
  return {*predicted.value(),
          metrics::kaplan_meier(paired(outcomes, answers, picked).first).at(horizon)};
}

double median_follow_up(std::span<const FollowUp> outcomes) {
  const FollowUps sorted = sorted_known(outcomes);
  return sorted[sorted.size() / 2].time;
}

}  // namespace manyview::validation
