#include <algorithm>

#include "base/messages.hpp"
#include "report/markers.hpp"
#include "report/report.hpp"
#include "validation/view_trials.hpp"

namespace manyview::report {
namespace {

using namespace charts;
using validation::Design;

Finding on_chance(const Evaluation& evaluation) {
  const auto& [beats_chance, best_view, p_value] = evaluation.verdicts;
  std::string answer =
      beats_chance ? "Yes: it beats chance." : "No: it does not clearly beat chance on these data.";
  if (p_value) {
    answer += fmt::format(" Against {} of the outcomes, p = {:.2g}.",
                          count_of(evaluation.options.permutations, "permutation"), *p_value);
    if (beats_chance && *p_value > 0.05) {
      answer += " So few cannot give a p under 0.05, so the verdict rests on the held-out answers.";
    }
  }
  return {"Has it learnt anything?", answer};
}

std::string on_gains(const Evaluation& evaluation) {
  std::vector<std::string> adding;
  for (const Scorecard& view : evaluation.views) {
    if (view["gain"].lower > 0) adding.push_back(view.name);
  }
  if (adding.empty())
    return " Retrained without each in turn, no one view clearly adds to the others.";
  return fmt::format(" Retrained without each in turn, these clearly add to the others: {}.",
                     quoted_list(adding));
}

Finding on_views(const Evaluation& evaluation, const outcome::Wording& wording, Design design) {
  const std::string fair = validation::fair_score_alone(wording);
  const Scorecard& best =
      *std::ranges::find(evaluation.views, evaluation.verdicts.best_view, &Scorecard::name);
  const auto is_level = [&](const Scorecard& other) {
    return &other != &best && other[fair].value && other[fair].upper >= best[fair].lower;
  };
  const Score& first = evaluation.overall.scores.front();
  std::string answer = fmt::format(
      "As the model's sole input, '{}' does best ({} {}){}.", best.name,
      (wording.fair_score.empty() ? first : evaluation.overall[wording.fair_score]).title,
      text_of(best[fair]),
      std::ranges::any_of(evaluation.views, is_level) ? ", though not clearly" : "");
  if (const Scorecard top = ranked(evaluation.views, fair).back();
      top[fair].value > best[fair].value) {
    answer += fmt::format(" '{}' scores higher, {}, but on only {} samples.", top.name,
                          text_of(top[fair]), top.rows);
  }
  if (evaluation.options.retrain) return {"Which view matters?", answer + on_gains(evaluation)};
  if (const auto needed = ranked(evaluation.views, "missing");
      !needed.empty() && needed.front()["missing"].value < first.lower) {
    answer += fmt::format(" The model misses '{}' most: {} without it.", needed.front().name,
                          text_of(needed.front()["missing"]));
  }
  if (design != Design::saved_model)
    answer += " To learn what each adds to the others, retrain without it (--retrain).";
  return {"Which view matters?", answer};
}

Finding on_limits(const Evaluation& evaluation, Design design) {
  const std::string question = "What is not shown?";
  if (design == Design::saved_model)
    return {question,
            "These figures are too high if any of these samples or patients were in the training "
            "data."};
  const bool grouped = evaluation.groups < evaluation.overall.rows || design != Design::folds;
  return {
      question,
      fmt::format(
          "Samples from another site, batch or time need a test of their own. These figures are "
          "too high if the columns were chosen with these labels{}.",
          grouped ? "" : ", or if samples share a patient or source and were not grouped by it")};
}

std::string design_of(const Evaluation& evaluation, Design design) {
  const std::size_t folds = evaluation.options.folds;
  if (design == Design::saved_model) return "a saved model on a new cohort";
  if (design == Design::given) return count_of(folds, "given split");
  if (design == Design::forward) return count_of(folds, "fold") + ", each tested on later samples";
  return fmt::format("{}-fold cross-validation, {}", folds,
                     count_of(evaluation.options.repeats, "repeat"));
}

}  // namespace

std::vector<Finding> findings(const validation::Study& study) {
  const Evaluation& evaluation = study.evaluation;
  const Verdicts& verdicts = evaluation.verdicts;
  std::vector<Finding> found = study.judge->findings(evaluation, study.answers);
  if (evaluation.views.size() > 1 && verdicts.best_view) {
    found.insert(found.begin() + std::min<std::ptrdiff_t>(2, std::ssize(found)),
                 on_views(evaluation, study.judge->wording(), study.design));
  }
  found.push_back(on_markers(study.illustrations.tested));
  if (verdicts.beats_chance) found.push_back(on_limits(evaluation, study.design));
  if (!verdicts.beats_chance || verdicts.p_value)
    found.insert(found.begin(), on_chance(evaluation));
  return found;
}

std::string protocol(const validation::Study& study) {
  const Evaluation& evaluation = study.evaluation;
  const bool grouped = evaluation.groups < evaluation.overall.rows;
  return fmt::format("{} samples{}, {}, {}; {}", evaluation.overall.rows,
                     grouped ? fmt::format(" in {} groups", evaluation.groups) : "",
                     study.judge->wording().outcome, count_of(evaluation.views.size(), "view"),
                     design_of(evaluation, study.design));
}

}  // namespace manyview::report
