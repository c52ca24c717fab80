#include "validation/study.hpp"

#include <algorithm>
#include <cmath>

#include "base/messages.hpp"
#include "base/monitor.hpp"
#include "cmib/train.hpp"
#include "validation/chance.hpp"
#include "validation/fold_model.hpp"
#include "validation/inputs.hpp"
#include "validation/markers.hpp"
#include "validation/view_trials.hpp"

namespace manyview::validation {
namespace {

constexpr std::size_t most_sites = 30;
constexpr std::size_t least_mean_site = 10;  // smaller groups are patients, and not sites
constexpr std::size_t least_deciding_permutations = 19;

std::vector<Answer> placed(std::vector<Answer> answers, const Rows& rows, std::size_t fold) {
  for (std::size_t i = 0; i < rows.size(); ++i) static_cast<Place&>(answers[i]) = {rows[i], fold};
  return answers;
}

// A view that few rows have can score high by luck, so it starts a standard error behind.
std::optional<std::string> best_view(const Study& study) {
  const std::string_view name = study.task() == Task::classify ? "alone_auroc" : "alone";
  const auto merit = [&](const Scorecard& view) {
    return view[name].value ? *view[name].value - 0.5 / std::sqrt(view.rows) : -HUGE_VAL;
  };
  const Scorecard best = std::ranges::max(study.views, {}, merit);
  return best[name].value ? std::optional(best.name) : std::nullopt;
}

class Investigation {
 public:
  Investigation(const Cohort& cohort, const EvaluationOptions& options, const Run& run,
                FetchJob fetch = {})
      : options_(options),
        run_(run),
        fetch_(std::move(fetch)),
        trainings_(run, "cross-validating"),
        views_(cohort.views) {
    const dataset::TrainingData data = check_call(views_, {}, cohort.groups, options, trainings_);
    if (cohort.outcomes == 0) refuse("no sample has a label; give the outcomes to predict");
    dataset::require_one_a_row(cohort.outcomes, views_.front().values.rows(), "labels");
    study_.judge = cohort.make_judge(data.rows);
    random_ = Random(judge().seed());
    groups_ = with_copies_grouped(data, cohort.groups, trainings_);
    splits_ = plan_splits(judge(), groups_, options, random_.fork(0), trainings_);
    if (splits_.design == Design::folds && cohort.groups.empty())
      warn_of_sequence(data, judge().strata(), trainings_);
    // A fold may lack a view, so the others cannot go by position.
    for (std::size_t v = 0; v < views_.size(); ++v) {
      names_.push_back(data.schema[v].name);
      if (!judge().has_saved_model()) views_[v].name = names_.back();
    }
    fold_jobs_ =
        splits_.folds.size() * (options.retrain && views_.size() > 1 ? 1 + views_.size() : 1);
    count_ = fold_jobs_ + splits_.per_repeat() * options.permutations;
  }

  JobResult run_job(std::size_t job) {
    if (job >= fold_jobs_) return {.score = permuted_score(job - fold_jobs_)};
    JobResult result;
    const auto keep = [&](Severity severity, std::string_view text) {
      if (severity == Severity::warning) result.warnings.emplace_back(text);
    };
    try {
      result.model = fold_model(job, {run_.threads, run_.on_progress, keep}).bytes();
    } catch (const InputError& error) {
      result.refusal = error.what();
    }
    return result;
  }

  Study run(const Labels& sites, Illustrate illustrate) {
    study_.design = splits_.design;
    study_.groups = splits_.groups;
    study_.options = options_;
    study_.options.folds = splits_.per_repeat();
    study_.options.repeats = splits_.repeats;
    const Scorer scorer(splits_, random_.fork(3));
    test_folds(scorer, illustrate);
    score(scorer);
    score_sites(dataset::encode_labels(sites), scorer.by_rows());
    for (std::size_t v = 0; options_.retrain && v < views_.size(); ++v)
      study_.views[v].scores.push_back(gain_of(v, scorer));
    Verdicts& verdicts = study_.verdicts;
    if (options_.permutations > 0) verdicts.p_value = p_value();
    verdicts.beats_chance = options_.permutations >= least_deciding_permutations
                                ? verdicts.p_value <= 0.05
                                : beats_chance(judge(), splits_, study_.answers);
    if (verdicts.beats_chance) verdicts.best_view = best_view(study_);
    study_.warnings = trainings_.warnings();
    return std::move(study_);
  }

 private:
  [[nodiscard]] const Judge& judge() const { return *study_.judge; }
  [[nodiscard]] Run next_run() { return trainings_.run(done_++, count_); }

  [[nodiscard]] Views without_view(std::size_t view) const {
    Views others = views_;
    others[view].values = missing(others[view].values);
    return others;
  }

  [[nodiscard]] JobResult fetch(std::size_t job, const Run& run) const {
    Monitor(run, "", 1).advance(0);
    JobResult result = fetch_(job, fold_jobs_ + options_.permutations);
    for (const std::string& text : result.warnings) warn(run, "{}", text);
    if (!result.refusal.empty()) refuse("{}", result.refusal);
    return result;
  }

  [[nodiscard]] FoldModel fold_model(std::size_t job, const Run& run) const {
    const std::size_t fold = job % splits_.folds.size(), round = job / splits_.folds.size();
    return {judge(),
            round == 0 ? views_ : without_view(round - 1),
            splits_.folds[fold].train,
            groups_,
            fold / splits_.per_repeat(),
            run,
            fetch_ ? fetch(job, run).model : ""};
  }

  void test_folds(const Scorer& scorer, Illustrate illustrate) {
    ViewTrials trials(judge(), views_);
    MarkerTally markers;
    for (std::size_t index = 0; const auto& [train, tested] : splits_.folds) {
      const Run training = next_run();
      const Run quiet = without_messages(training);
      const std::size_t repeat = index / splits_.per_repeat();
      const FoldModel model = fold_model(index, training);
      const Part test{dataset::select_rows(views_, tested), tested};
      // A new cohort may look foreign to a saved model, which its user should hear.
      std::vector<Answer> answers = placed(
          model.answers(test, options_.coverage, judge().has_saved_model() ? training : quiet),
          tested, index);
      if (judge().task() == Task::classify) {
        const Part drowned = trials.drowned(test, random_.fork(1).fork(index));
        for (std::size_t i = 0; const Answer& noisy : model.answers(drowned, 0.9, quiet))
          answers[i++].drowned_vacuity = noisy.vacuity;
      }
      for (Answer& answer : answers) {
        study_.held_out.push_back({answer.row, repeat, index % splits_.per_repeat()});
        study_.answers.push_back(std::move(answer));
      }
      trials.add_fold(model, test, index, random_.fork(2).fork(index), quiet);
      if (index == 0) {
        study_.view_names = model.view_names();
        study_.illustrations.curves = model.summary().curves;
      }
      if (illustrate == Illustrate::yes && repeat == 0) markers.add(model, test, quiet);
      ++index;
    }
    for (std::size_t v = 0; v < views_.size(); ++v)
      study_.views.push_back(trials.scorecard(v, names_[v], scorer));
    if (illustrate == Illustrate::yes) draw(markers);
  }

  void draw(const MarkerTally& markers) {
    Illustrations& out = study_.illustrations;
    out.explanation = markers.explanation();
    Views named = views_;
    for (std::size_t v = 0; v < named.size(); ++v) named[v].name = names_[v];
    out.markers = marker_levels(out.explanation, named, study_);
    if (judge().task() != Task::classify) return;
    const Run quiet = without_messages(run_);
    const cmib::Model embedder =
        cmib::train(cmib::prepare(views_), {.seed = judge().seed(), .epochs = 1}, quiet).model;
    out.map = make_map(embedder, views_, judge().strata(), run_);
  }

  void score(const Scorer& scorer) {
    const std::vector<Answer>& answers = study_.answers;
    const Rows all = row_range(0, answers.size());
    study_.overall = scorer.card("overall", answers, all, [&](const Rows& picked) {
      return judge().scores(answers, picked);
    });
    if (judge().task() != Task::classify) return;
    const std::vector<std::string>& names = judge().strata().names;
    const Scorecard joined = scorer.card(
        "", answers, all, [&](const Rows& picked) { return scores_by_class(answers, picked); });
    const auto each = static_cast<std::ptrdiff_t>(joined.scores.size() / names.size());
    for (auto first = joined.scores.begin(); const std::string& name : names) {
      study_.classes.push_back({name, 0, {first, first + each}});
      first += each;
    }
    study_.confusion = metrics::confusion(of_classes(answers, all));
    study_.predictions = Predictions(answers.size(), names.size(), study_.view_names.size());
    std::vector<bool> counted(splits_.units.size());
    for (std::size_t at = 0; const Answer& answer : answers) {
      const metrics::Answer& own = answer.of_class;
      if (!counted[answer.row]) ++study_.classes[own.truth].rows;
      counted[answer.row] = true;
      study_.predictions.set(
          at++, {answer.has_view ? std::optional(own.label) : std::nullopt, own.confidence(),
                 answer.vacuity, answer.dissonance, answer.conflict, own.probabilities,
                 answer.in_set, answer.trust});
    }
  }

  void score_sites(const dataset::EncodedLabels& sites, const Scorer& scorer) {
    const std::size_t count = sites.names.size();
    if (count > most_sites || count * least_mean_site > study_.overall.rows) return;
    const std::vector<Answer>& answers = study_.answers;
    for (int site = 0; std::cmp_less(site, count); ++site) {
      Rows own = row_range(0, answers.size());
      std::erase_if(own, [&](std::size_t at) { return sites.codes[answers[at].row] != site; });
      if (own.empty()) continue;
      study_.per_group.push_back(
          scorer.card(sites.names[site], answers, own,
                      [&](const Rows& picked) { return judge().scores(answers, picked); }));
    }
  }

  // How much lower the loss is with the view than under models that never had it, row by row.
  Score gain_of(std::size_t view, const Scorer& scorer) {
    if (views_.size() == 1) return {.name = "gain", .why_undefined = "there is no other view"};
    const Views others = without_view(view);
    std::vector<Guess> gains;
    for (std::size_t index = 0, at = 0; const auto& [train, test] : splits_.folds) {
      const Run quiet = without_messages(next_run());
      try {
        const FoldModel model = fold_model((1 + view) * splits_.folds.size() + index, quiet);
        const Part part{dataset::select_rows(others, test), test};
        for (std::size_t i = at; const Answer& without : model.answers(part, 0.9, quiet)) {
          const Answer& with = study_.answers[i++];
          gains.push_back({with, without.loss - with.loss});
        }
      } catch (const InputError& error) {
        return {.name = "gain", .why_undefined = fmt::format("without it, {}", error.what())};
      }
      at += test.size();
      ++index;
    }
    const auto mean_gain = [&](const Rows& picked) {
      metrics::Mean mean;
      for (const std::size_t at : picked) mean.add(gains[at].value);
      return metrics::Metrics{{.name = "gain", .value = mean.value(), .least = -HUGE_VAL}};
    };
    return scorer.card("", gains, row_range(0, gains.size()), mean_gain).scores.front();
  }

  // The fair score of one whole repeat with the outcomes permuted, if it can be scored.
  std::optional<double> permuted_score(std::size_t permutation) try {
    if (fetch_) {
      const std::size_t done = fold_jobs_ + permutation * splits_.per_repeat();
      return fetch(fold_jobs_ + permutation, trainings_.run(done, count_)).score;
    }
    const Random random = random_.fork(4).fork(permutation);
    const std::unique_ptr<Judge> other =
        judge().shuffled(permuted_sources(splits_, judge().strata(), random.fork(0)));
    EvaluationOptions once = options_;
    once.repeats = 1;
    const Run silent;
    Trainings unheard(silent, "");
    std::vector<Answer> answers;
    for (std::size_t index = 0; const auto& [train, test] :
                                plan_splits(*other, groups_, once, random.fork(1), unheard).folds) {
      const Run quiet = without_messages(trainings_.run(std::min(done_++, count_ - 1), count_));
      const FoldModel model(*other, views_, train, groups_, 0, quiet);
      std::ranges::move(
          placed(model.answers({dataset::select_rows(views_, test), test}, 0.9, quiet), test,
                 index++),
          std::back_inserter(answers));
    }
    return other->fair_score(answers, row_range(0, answers.size())).value;
  } catch (const InputError&) {
    return std::nullopt;
  }

  // A permutation that cannot be scored counts against the model.
  double p_value() {
    const std::optional<double> own =
        judge().fair_score(study_.answers, study_.first_repeat()).value;
    double as_good = 1;
    for (std::size_t i = 0; i < options_.permutations; ++i) {
      const std::optional<double> permuted = permuted_score(i);
      if (!permuted || permuted >= own) ++as_good;
    }
    return as_good / static_cast<double>(options_.permutations + 1);
  }

  const EvaluationOptions& options_;
  const Run& run_;
  FetchJob fetch_;
  Trainings trainings_;
  Views views_;
  std::vector<std::string> names_;  // of the views
  Labels groups_;                   // with identical rows joined
  Splits splits_;
  Random random_{0};
  std::size_t done_ = 0, count_ = 0;  // trainings
  std::size_t fold_jobs_ = 0;
  Study study_;
};

}  // namespace

Rows Study::first_repeat() const {
  return row_range(0, std::ranges::count(held_out, 0, &HeldOut::repeat));
}

OutcomeEvaluation Study::of_outcome() const {
  const bool is_survival = task() == Task::survival;
  OutcomeEvaluation out{is_survival ? "survival" : "regress",
                        options,
                        groups,
                        overall,
                        views,
                        warnings,
                        verdicts,
                        per_group,
                        held_out,
                        view_names};
  out.estimates = {is_survival ? 0 : answers.size(), view_names.size()};
  out.prognoses = {is_survival ? answers.size() : 0, view_names.size()};
  for (std::size_t at = 0; const Answer& answer : answers) {
    const Support support{answer.vacuity, answer.conflict, answer.trust};
    const double value = answer.has_view ? answer.value : NAN;
    if (is_survival) {
      out.prognoses.set(at++, {support, value, answer.median_time});
    } else {
      out.estimates.set(at++, {support, value, answer.lower, answer.upper});
    }
  }
  return out;
}

Study study(const Cohort& cohort, const EvaluationOptions& options, const Run& run,
            Illustrate illustrate, const FetchJob& fetch) {
  return Investigation(cohort, options, run, fetch).run(cohort.groups, illustrate);
}

JobResult run_job(const Cohort& cohort, const EvaluationOptions& options, const Run& run,
                  std::size_t job) {
  const Run quiet = without_messages(run);  // the study itself has checked the same call
  return Investigation(cohort, options, quiet).run_job(job);
}

std::string json_of(const Study& study) {
  return study.task() == Task::classify ? to_json(study) : to_json(study.of_outcome());
}

}  // namespace manyview::validation
