#include "validation/study.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/messages.hpp"
#include "base/monitor.hpp"
#include "base/spelling.hpp"
#include "cmib/train.hpp"
#include "store/safetensors.hpp"
#include "supervised/predict.hpp"
#include "supervised/train.hpp"
#include "validation/baseline.hpp"
#include "validation/chance.hpp"
#include "validation/inputs.hpp"
#include "validation/view_trials.hpp"

namespace manyview::validation {
namespace {

constexpr std::size_t most_sites = 30;
constexpr std::size_t least_mean_site = 10;  // smaller groups are patients, and not sites
constexpr std::size_t least_deciding_permutations = 19;

// Each trial gives the model's first score, and is shown as that is.
std::vector<charts::Term> view_terms(bool is_share) {
  return {{"alone", "Sole input", {}, is_share}, {"added", "Added in turn", {}, is_share},
          {"missing", "Missing", {}, is_share},  {"swapped", "Swapped", {}, is_share},
          {"noise_8", "Noisy", {}, is_share},    {"gain", "Gain", {}, false}};
}

// A view that few rows have can score high by luck, so it starts a standard error behind.
std::optional<std::string> best_view(std::span<const Scorecard> views, std::string_view score) {
  const auto merit = [&](const Scorecard& view) {
    return view[score].value ? *view[score].value - 0.5 / std::sqrt(view.rows) : -HUGE_VAL;
  };
  const Scorecard best = std::ranges::max(views, {}, merit);
  return best[score].value ? std::optional(best.name) : std::nullopt;
}

class CrossValidation {
 public:
  CrossValidation(const Cohort& cohort, TrainOptions model, const supervised::Model* saved,
                  const EvaluationOptions& options, const Run& run)
      : model_(std::move(model)),
        saved_(saved),
        options_(options),
        run_(run),
        trainings_(run, "cross-validating", cohort.warnings()),
        kind_(outcome::kind_of(cohort.info().task)),
        views_(cohort.measurements()),
        info_(cohort.info()) {
    const dataset::TrainingData data = check_call(views_, options, trainings_);
    usable_ = data.rows;
    study_.judge =
        kind_.judge(info_, usable_, saved != nullptr ? saved->calibration.get() : nullptr);
    if (saved != nullptr) judge().compare(*saved->calibration, trainings_.preparation());
    size_.emplace(data, judge().target(), cohort.info().groups);
    const bool has_groups = !info_.groups.empty();
    // Groups or an order say what new samples will share with these.
    const auto kinship = has_groups || !info_.order.empty() ? features::Kinship::copies
                                                            : features::Kinship::replicates;
    if (const auto group = cut_group(options.splits, info_.groups)) {
      refuse(
          "a split both trains and tests on the group {}; use a splitter that keeps groups whole, "
          "or give a number of folds",
          shown(*group));
    }
    info_.groups = with_related_grouped(data, judge().strata(), kinship, info_.groups, trainings_);
    if (cut_group(options.splits, info_.groups)) {
      trainings_.warn(
          "the given splits part related samples, so the scores may be too high; give a number of "
          "folds instead");
    }
    splits_ = plan_splits(judge(), info_.groups, info_.order, saved != nullptr, options,
                          random_.fork(0), trainings_);
    if (splits_.design == Design::folds && !has_groups)
      warn_of_sequence(data, judge().strata(), trainings_);
    names_ = supervised::view_names(data.schema);
    // A fold may lack a view, so the others cannot go by position.
    if (saved == nullptr) views_ = named_views();
    rounds_ = {{views_, model_}};
    for (std::size_t v = 0; options.retrain && views_.size() > 1 && v < views_.size(); ++v) {
      Matrix& values = rounds_.emplace_back(Round{views_, model_}).views[v].values;
      values = missing(values);
    }
    if (!options.baseline.empty()) add_baseline_round();
    fold_jobs_ = splits_.folds.size() * rounds_.size();
    count_ = fold_jobs_ + splits_.per_repeat() * options.permutations;
  }

  std::string run_job(std::size_t job) {
    store::Archive archive;
    const store::Writer out(archive);
    Labels warnings;
    const auto keep = [&](Severity severity, std::string_view text) {
      if (severity == Severity::warning) warnings.emplace_back(text);
    };
    try {
      if (job < fold_jobs_) {
        save(fold_model(job, {run_.threads, run_.on_progress, keep}).model, out.in("model"));
      } else if (const std::optional<double> score = permuted_score(job - fold_jobs_)) {
        out.set("score", *score);
      }
    } catch (const InputError& error) {
      out.set("refusal", error.what());
    }
    out.set("warnings", warnings);
    return store::encode(archive);
  }

  Study run(const Labels& sites) {
    out_.task = kind_.name;
    out_.groups = splits_.groups;
    out_.options = options_;
    out_.options.folds = splits_.per_repeat();
    out_.options.repeats = splits_.repeats;
    out_.options.fetch_job = {};
    study_.design = splits_.design;
    const Scorer scorer(splits_, random_.fork(3));
    test_markers();
    test_folds(scorer);
    score(scorer, dataset::encode_labels(sites));
    for (std::size_t v = 0; options_.retrain && v < views_.size(); ++v)
      out_.views[v].scores.push_back(gain_of(v, scorer));
    const outcome::Wording wording = judge().wording();
    for (const std::span<Scorecard> cards : {std::span(&out_.overall, 1), std::span(out_.classes),
                                             std::span(out_.views), std::span(out_.per_group)})
      charts::name_scores(cards, wording.scores);
    charts::name_scores(out_.views, view_terms(out_.overall.scores.front().is_share));
    if (!baseline_.empty()) {
      for (std::size_t round = rounds_.size() - 2; auto* found : {&out_.baseline, &out_.linear})
        *found = compare_with_baseline(judge(), scorer, answers_, answers_of(round++), baseline_);
    }
    Verdicts& verdicts = out_.verdicts;
    if (options_.permutations > 0) verdicts.p_value = p_value();
    verdicts.beats_chance = options_.permutations >= least_deciding_permutations
                                ? verdicts.p_value <= 0.05
                                : beats_chance(judge(), splits_, answers_);
    if (verdicts.beats_chance)
      verdicts.best_view = best_view(out_.views, fair_score_alone(wording));
    out_.warnings = trainings_.warnings();
    if (options_.charts) illustrate();
    return std::move(study_);
  }

 private:
  struct Round {  // of all folds
    Views views;
    TrainOptions model;
  };

  [[nodiscard]] const Judge& judge() const { return *study_.judge; }
  [[nodiscard]] Run next_run() { return trainings_.run(std::min(done_++, count_ - 1), count_); }

  [[nodiscard]] Views named_views() const {
    Views named = views_;
    for (std::size_t v = 0; v < named.size(); ++v) named[v].name = names_[v];
    return named;
  }

  void add_baseline_round() {
    if (saved_ != nullptr)
      refuse(
          "a baseline needs training, and a saved model is scored as it is; give only one of them");
    Views round = views_;
    for (std::size_t v = 0; const bool is_kept : baseline_views(options_.baseline, names_)) {
      if (is_kept) baseline_.push_back(round[v]);
      if (!is_kept) round[v].values = missing(round[v].values);
      ++v;
    }
    rounds_.push_back({round, model_});
    rounds_.push_back(
        {{side_by_side(views_)},
         {.seed = model_.seed, .class_weight = model_.class_weight, .experts = {"linear"}}});
  }

  // The held-out answers of models that have only the views of this round.
  [[nodiscard]] Answers answers_of(std::size_t round) {
    Answers answers;
    for (std::size_t index = 0; index < splits_.folds.size(); ++index) {
      const Run quiet = without_messages(next_run());
      const Rows& test = splits_.folds[index].test;
      fold_model(round * splits_.folds.size() + index, quiet)
          .answer({dataset::select_rows(rounds_[round].views, test), test}, answers, quiet,
                  {options_.coverage});
    }
    return answers;
  }

  // What `run_job` gave in another process.
  [[nodiscard]] store::Archive fetch(std::size_t job, const Run& run) const {
    Monitor(run, "", 1).advance(0);
    store::Archive archive =
        store::decode(options_.fetch_job(job, fold_jobs_ + options_.permutations));
    const store::Reader in(archive);
    for (const std::string& text : in.texts("warnings")) warn(run, "{}", text);
    if (in.has("refusal")) refuse("{}", in.text("refusal"));
    return archive;
  }

  // Learns from `rows`, unless the model is a saved one, or that of the job `fetched`.
  [[nodiscard]] FoldModel train(const Judge& by, const Round& round, const SampleInfo& info,
                                const Rows& rows, std::size_t fold, std::size_t repeat,
                                const Run& run, std::optional<std::size_t> fetched = {}) const {
    const Views& views = round.views;
    if (saved_ != nullptr) {
      return {by, 0, row_range(0, views.size()), supervised::view_names(saved_->ensemble.schema),
              *saved_};
    }
    Rows labelled = rows;
    std::erase_if(labelled, [&](std::size_t row) {
      return by.strata().codes[row] == dataset::EncodedLabels::none;
    });
    FoldModel tested{by, fold};
    for (std::size_t v = 0; v < views.size(); ++v) {
      tested.view_names.push_back(views[v].name);
      const auto has = [&](std::size_t row) { return views[v].values.has_row(row); };
      if (std::ranges::any_of(labelled, has)) tested.known_views.push_back(v);
    }
    if (tested.known_views.empty()) refuse("a fold has no view to train on");
    if (fetched) {
      const store::Archive archive = fetch(*fetched, run);
      tested.model = supervised::Model::load(store::Reader(archive).in("model"));
      return tested;
    }
    SampleInfo own = info.select_rows(rows);
    // With two sites each fold trains on one, which its inner folds then have to split.
    const Labels groups = items_at<std::string>(info.groups, labelled);
    if (std::set(groups.begin(), groups.end()).size() < 2) own.groups.clear();
    TrainOptions options = round.model;
    options.seed += repeat;
    tested.model =
        supervised::train(dataset::select_rows(items_at<View>(views, tested.known_views), rows),
                          own, options, run, size_);
    return tested;
  }

  [[nodiscard]] FoldModel fold_model(std::size_t job, const Run& run) const {
    const std::size_t fold = job % splits_.folds.size(), round = job / splits_.folds.size();
    return train(judge(), rounds_[round], info_, splits_.folds[fold].train, fold,
                 fold / splits_.per_repeat(), run,
                 options_.fetch_job ? std::optional(job) : std::nullopt);
  }

  // On all rows, since no model takes part. Rows that depend on each other count once.
  void test_markers() {
    const Run run = trainings_.preparation(), quiet = without_messages(run);
    SampleInfo info = info_;
    if (splits_.design == Design::forward) {
      info.groups.clear();
      for (const int unit : splits_.units) info.groups.push_back(std::to_string(unit));
    }
    const dataset::TrainingData data =
        saved_ != nullptr ? dataset::TrainingData{saved_->ensemble.schema,
                                                  saved_->ensemble.match(views_, quiet),
                                                  {},
                                                  {}}
                          : supervised::Training(views_, info_, {}, quiet, size_).data;
    const attribution::Associations tests(data.schema, data.tables, kind_, info, run);
    const double fdr = ExplainOptions().fdr;
    Illustrations& drawn = study_.illustrations;
    drawn.tested = {tests.clearest(fdr, 12), tests.effect_name(),
                    static_cast<std::size_t>(std::ranges::count_if(
                        tests.q_values(), [&](double q) { return q <= fdr; }))};
    for (const Covariate& covariate : info.covariates)
      drawn.tested.covariates.push_back(covariate.name);
    for (const attribution::Marker& marker : drawn.tested.markers)
      out_.markers.push_back(marker.column);
  }

  void test_folds(const Scorer& scorer) {
    ViewTrials trials(judge(), views_);
    std::shared_ptr<const outcome::Calibration> calibration;
    for (std::size_t index = 0; index < splits_.folds.size(); ++index) {
      const Run training = next_run();
      const Run quiet = without_messages(training);
      const FoldModel model = fold_model(index, training);
      const Rows& rows = splits_.folds[index].test;
      const Part test{dataset::select_rows(views_, rows), rows};
      // A new cohort may look foreign to a saved model, which its user should hear.
      model.answer(test, answers_, saved_ != nullptr ? training : quiet, {options_.coverage});
      if (judge().wants_drowned_vacuity()) {
        const Answers noisy =
            model.answers(trials.drowned(test, random_.fork(1).fork(index)), quiet);
        for (std::size_t i = 0; i < rows.size(); ++i)
          answers_.drowned_vacuity.push_back(noisy.predictions[i].vacuity);
      }
      for (const std::size_t row : rows)
        out_.held_out.push_back({row, index / splits_.per_repeat(), index % splits_.per_repeat()});
      trials.add_fold(model, test, random_.fork(2).fork(index), quiet);
      if (index >= splits_.per_repeat()) continue;
      answers_.first_repeat = answers_.marks.size();
      if (options_.charts) explanations_.push_back(model.explain(test, {.top = 200}, quiet));
      if (index > 0) continue;
      calibration = model.model.calibration;
      study_.illustrations.curves = model.model.summary.curves;
    }
    for (std::size_t v = 0; v < views_.size(); ++v)
      out_.views.push_back(trials.scorecard(v, names_[v], scorer));
    tabulate(
        calibration->columns(answers_.predictions, {options_.coverage}, trainings_.preparation()));
  }

  void tabulate(Result columns) {
    out_.predictions = answers_.predictions;
    judge().add_truths(columns, answers_.rows_at(row_range(0, columns.rows)));
    Result& table = out_.table = {columns.rows};
    table.add("repeat", [&](auto at) { return static_cast<int>(out_.held_out[at].repeat + 1); });
    table.add("fold", [&](auto at) { return static_cast<int>(out_.held_out[at].fold + 1); });
    std::ranges::move(columns.columns, std::back_inserter(table.columns));
  }

  void illustrate() {
    Illustrations& drawn = study_.illustrations;
    drawn.explanation = attribution::mean_of(explanations_, 12);
    drawn.marker_groups = judge().marker_groups(out_, answers_);
    if (judge().classes().empty()) return;  // which colour the map
    const cmib::Model embedder =
        cmib::train(cmib::prepare(views_), {.seed = model_.seed, .epochs = 1},
                    without_messages(run_))
            .model;
    drawn.map = make_map(embedder, views_, run_).coloured_by(judge().strata());
  }

  void score(const Scorer& scorer, const dataset::EncodedLabels& sites) {
    const std::vector<Mark>& marks = answers_.marks;
    const Rows all = row_range(0, marks.size());
    const auto scores = [&](const Rows& picked) { return judge().scores(answers_, picked); };
    out_.overall = scorer.card("overall", marks, all, scores);
    judge().add_details(out_, answers_, [&](const outcome::Measure& measure) {
      return scorer.card("", marks, all, measure);
    });
    const std::size_t count = sites.names.size();
    if (count > most_sites || count * least_mean_site > out_.overall.rows) return;
    const Scorer within = scorer.by_rows();
    for (int site = 0; std::cmp_less(site, count); ++site) {
      Rows own = all;
      std::erase_if(own, [&](std::size_t at) { return sites.codes[marks[at].row] != site; });
      if (!own.empty())
        out_.per_group.push_back(within.card(sites.names[site], marks, own, scores));
    }
  }

  // How much lower the loss is with the view than under models that never had it, row by row.
  Score gain_of(std::size_t view, const Scorer& scorer) try {
    const Answers without = views_.size() > 1 ? answers_of(1 + view) : Answers();
    return scorer.score("gain", without.marks, "there is no other view", [&](const Rows& picked) {
      metrics::Mean mean;
      for (const std::size_t at : picked)
        mean.add(without.marks[at].loss - answers_.marks[at].loss);
      return metrics::Metric{.value = mean.value(), .least = -HUGE_VAL};
    });
  } catch (const InputError& error) {
    return {.name = "gain", .why_undefined = fmt::format("without it, {}", error.what())};
  }

  // The fair score of one whole repeat with the outcomes permuted, if it can be scored.
  std::optional<double> permuted_score(std::size_t permutation) try {
    if (options_.fetch_job) {
      const std::size_t done = fold_jobs_ + permutation * splits_.per_repeat();
      const store::Archive archive = fetch(fold_jobs_ + permutation, trainings_.run(done, count_));
      const store::Reader in(archive);
      return in.has("score") ? std::optional(in.number("score")) : std::nullopt;
    }
    const Random random = random_.fork(4).fork(permutation);
    const Rows sources = permuted_sources(splits_, judge().target(), random.fork(0));
    SampleInfo info = info_.select_rows(sources);
    info.groups = info_.groups;
    const std::unique_ptr<Judge> other =
        kind_.judge(info, usable_, saved_ != nullptr ? saved_->calibration.get() : nullptr);
    EvaluationOptions once = options_;
    once.repeats = 1;
    once.splits = following(options_.splits, sources);
    const Run silent;
    Trainings unheard(silent, "");
    const Splits splits = plan_splits(*other, info_.groups, info_.order, saved_ != nullptr, once,
                                      random.fork(1), unheard);
    Answers answers;
    for (std::size_t index = 0; const auto& [rows, test] : splits.folds) {
      const Run quiet = without_messages(next_run());
      train(*other, rounds_.front(), info, rows, index++, 0, quiet)
          .answer({dataset::select_rows(views_, test), test}, answers, quiet);
    }
    return other->fair_score(answers, row_range(0, answers.marks.size())).value;
  } catch (const InputError&) {
    return std::nullopt;
  }

  // A permutation that cannot be scored counts against the model.
  double p_value() {
    const std::optional<double> own =
        judge().fair_score(answers_, row_range(0, answers_.first_repeat)).value;
    double as_good = 1;
    for (std::size_t i = 0; i < options_.permutations; ++i) {
      const std::optional<double> permuted = permuted_score(i);
      if (!permuted || permuted >= own) ++as_good;
    }
    return as_good / static_cast<double>(options_.permutations + 1);
  }

  TrainOptions model_;
  const supervised::Model* saved_;
  const EvaluationOptions& options_;
  const Run& run_;
  Trainings trainings_;
  const outcome::Kind& kind_;
  Views views_;
  std::vector<Round> rounds_;  // with all views, without each, the baseline's, and a linear model's
  Views baseline_;
  SampleInfo info_;  // in whose groups related rows are joined
  Labels names_;     // of the views
  Rows usable_;      // those that have a view
  std::optional<supervised::CohortSize> size_;
  Splits splits_;
  Random random_{model_.seed};
  std::size_t done_ = 0, count_ = 0;  // trainings
  std::size_t fold_jobs_ = 0;
  std::vector<Explanation> explanations_;  // of the first repeat's folds
  Study study_;
  Evaluation& out_ = study_.evaluation;
  Answers& answers_ = study_.answers;
};

}  // namespace

Study study(const Cohort& cohort, const TrainOptions& model, const supervised::Model* saved,
            const EvaluationOptions& options, const Run& run) {
  return CrossValidation(cohort, model, saved, options, run).run(cohort.info().groups);
}

std::string run_job(const Cohort& cohort, const TrainOptions& model,
                    const EvaluationOptions& options, const Run& run, std::size_t job) {
  const Run quiet = without_messages(run);  // the study itself has checked the same call
  return CrossValidation(cohort, model, nullptr, options, quiet).run_job(job);
}

}  // namespace manyview::validation
