#include "supervised/train.hpp"

#include "base/messages.hpp"
#include "fusion/cross_fit.hpp"
#include "options/list.hpp"
#include "smdc/train.hpp"
#include "supervised/predict.hpp"

namespace manyview::supervised {

namespace {

// The held-out rows also chose each expert and its weight, which gains about 1 in log-likelihood
// for each by luck. An accuracy is about ½ + 0.4 √(2 gain / rows), and the bar is 0.03 of that.
bool may_be_flattered(const Model& model) {
  const auto choices = static_cast<double>(model.summary.sources.size());
  const auto rows = static_cast<double>(model.summary.labelled_rows);
  return model.options.preset != Preset::paper &&
         0.28 * choices / std::sqrt(rows * std::max(model.held_out_gain, choices)) > 0.03;
}

}  // namespace

Training::Training(const Views& all_views, const SampleInfo& info, const TrainOptions& given,
                   const Run& run, const std::optional<CohortSize>& size)
    : kind(&outcome::kind_of(info.task)), options(options::completed(given, *kind)) {
  options::require_own(given, *kind);
  data = dataset::prepare_training(all_views);
  views = all_views.size();
  target = outcomes = kind->target(info, data.rows, options, run);
  for (const std::size_t row : data.rows) {
    if (target->strata().codes[row] != dataset::EncodedLabels::none) labelled.push_back(row);
  }
  if (options.preset != Preset::paper) close_shortcuts(run);
  const bool makes_folds =
      options.preset != Preset::paper || !options.learning_rate || options.panel;
  if (makes_folds || !info.groups.empty()) set_groups(info.groups, run);
  balances_strata = outcomes->balances_strata();
  recipe = choose_recipe(size.value_or(CohortSize(data, *outcomes, info.groups)), options);
  seed = options.seed;
  hidden = options.hidden;
  schedule = {.epochs = *options.epochs,
              .batch_size = *options.batch_size,
              .learning_rate = options.learning_rate.value_or(0),
              .cosine_decay = options.preset != Preset::paper,
              .l2 = 1e-5F};
}

Model Training::start_model() const {
  return {kind,
          {data.schema},
          outcomes->uncalibrated(),
          options,
          {labelled.size(),
           data.rows.size() - labelled.size(),
           recipe,
           {},
           {},
           outcomes->score_name()}};
}

// A linear model of all views is cheap, and its held-out likelihood tells the scales apart.
void Training::choose_scale(const Run& run) {
  if (const std::shared_ptr<const outcome::Target> other = outcomes->on_other_scale()) {
    const fusion::HeldOutRows held_out(*this);
    const auto likelihood = [&](const std::shared_ptr<const outcome::Target>& tried) {
      target = tried;
      const auto plans = experts::kind_named("linear").joined_plans(*this, row_range(0, views));
      double best = -HUGE_VAL;
      for (const auto& one : fusion::try_plans(*this, held_out, plans, run, "choosing the scale")) {
        if (!one.is_beaten)
          best = std::max(best, tried->log_likelihood(held_out.rows, one.opinions));
      }
      return best;
    };
    const double plain = likelihood(outcomes);
    if (likelihood(other) > plain) outcomes = other;
    target = outcomes;
  }
  outcomes->report(run);
}

Model Training::fit(const Run& run) {
  choose_scale(run);
  if (options.preset != Preset::paper) return assemble(fusion::run_trials(*this, run), run);
  Model model = start_model();
  smdc::Trained trained = smdc::train(*this, options, run);
  model.ensemble.experts = std::move(trained.experts);
  model.options.learning_rate = trained.learning_rate;
  model.summary.score = trained.accuracy;
  model.summary.score_name = "accuracy";  // in which every row counts alike
  model.summary.curves = {{"all views", std::move(trained.curve)}};
  for (const ViewSchema& view : data.schema)
    model.summary.sources.push_back(
        {.name = view.name, .weight = 1.0 / static_cast<double>(views)});
  return model;
}

outcome::HeldOutAnswers Training::answer(const fusion::HeldOutRows& held_out,
                                         std::span<const fusion::Ensemble> folds,
                                         const Run& run) const {
  const std::size_t rows = held_out.rows.size();
  const std::size_t copies = views > 1 ? outcomes->withheld_copies(rows) : 0;
  const std::shared_ptr<const outcome::Calibration> calibration = outcomes->uncalibrated();
  outcome::HeldOutAnswers answers{
      {held_out.rows, held_out.weights, Buffer(rows, outputs())},
      {(1 + copies) * rows, calibration->classes(), view_names(folds.front().schema)},
      std::vector<float>((1 + copies) * rows)};
  const auto keep = [&](std::size_t fold, const fusion::Evaluator& evaluator, std::size_t first,
                        std::size_t count) {
    const auto answerer = calibration->answerer(folds[fold], PredictOptions().coverage);
    for (std::size_t i = 0; i < count; ++i) {
      const outcome::Answer one = answerer->answer(evaluator, i);
      answers.predictions.set(first + i, one);
      answers.counted_shares[first + i] = one.counted_share;
    }
  };
  fusion::read_held_out(*this, held_out, folds, copies, Random(seed).fork(5), keep, run,
                        "calibrating");
  for (std::size_t i = 0; i < rows; ++i)
    outcomes->to_opinion(answers.predictions, i, answers.opinions.row(i));
  return answers;
}

Model Training::assemble(const fusion::Trials& trials, const Run& run) const {
  fusion::CrossFit fit = fusion::cross_fit(*this, trials, run);
  Model model = start_model();
  model.ensemble = std::move(fit.ensemble);
  model.ensemble.intakes = intakes;
  model.ensemble.fit_ranges(data);
  model.summary.sources = std::move(fit.sources);
  model.summary.curves = std::move(fit.curves);
  model.summary.beats_chance = trials.found_signal;
  if (trials.held_out.rows.empty()) return model;
  const outcome::HeldOutAnswers answers = answer(trials.held_out, fit.folds, run);
  model.summary.score = target->score(answers.rows, answers.weights, answers.opinions);
  model.calibration = outcomes->calibrate(answers);
  model.held_out_gain = best_softening(answers, *outcomes).gain;
  return model;
}

outcome::HeldOutAnswers Training::answer_all_rows(const Run& run) {
  recipe.folds = Recipe().folds;
  const fusion::Trials trials = fusion::run_trials(*this, run);
  if (!trials.found_signal) return {};
  return answer(trials.held_out.in_full(), fusion::cross_fit(*this, trials, run).folds, run);
}

Model train(const Views& views, const SampleInfo& info, const TrainOptions& options, const Run& run,
            const std::optional<CohortSize>& size) {
  if (options.panel) return train_panel(views, info, options, run, size);
  if (!options.require.empty()) refuse("required columns are for a panel; give its size too");
  Training training(views, info, options, run, size);
  Model model = training.fit(run);
  if (!size && may_be_flattered(model)) {
    const outcome::HeldOutOpinions nested = nested_opinions(
        training, info, options, {training.data, *training.outcomes, info.groups},
        [&](const Rows&) { return views; }, without_messages(run));
    if (!nested.rows.empty()) {
      model.summary.score = training.outcomes->score(nested.rows, nested.weights, nested.opinions);
      model.summary.beats_chance &= best_softening(nested, *training.outcomes).gain > 1;
    }
  }
  if (!model.summary.beats_chance) {
    warn(run,
         "no view predicted held-out labels clearly better than chance; check the labels, "
         "or add samples");
  }
  return model;
}

}  // namespace manyview::supervised
