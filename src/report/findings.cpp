#include "report/findings.hpp"

#include <algorithm>

#include "base/messages.hpp"
#include "report/tables.hpp"

namespace manyview::report {
namespace {

using validation::Design;
using validation::Study;
using validation::Task;

std::string text_of(const Scorecard& card, std::string_view score) {
  return cell(card[score]).text;
}

Finding on_chance(const Study& study) {
  const auto& [beats_chance, best_view, p_value] = study.verdicts;
  std::string answer =
      beats_chance ? "Yes: it beats chance." : "No: it does not clearly beat chance on these data.";
  if (p_value) {
    answer += fmt::format(" Against {} of the outcomes, p = {:.2g}.",
                          count_of(study.options.permutations, "permutation"), *p_value);
    if (beats_chance && *p_value > 0.05) {
      answer += " So few cannot give a p under 0.05, so the verdict rests on the held-out answers.";
    }
  }
  return {"Has it learnt anything?", answer};
}

Finding on_accuracy(const Study& study) {
  const Score& accuracy = study.overall["accuracy"];
  std::string answer =
      fmt::format("{} of the time, on samples that it had not seen.", cell(accuracy).text);
  if (accuracy.lower) {
    answer +=
        fmt::format(" With this much data the true figure is likely between {:.0f}% and {:.0f}%.",
                    100 * *accuracy.lower, 100 * *accuracy.upper);
  }
  return {"How often is it right?",
          answer + fmt::format(" Always guessing the commonest class scores {}. The AUROC, which "
                               "rare classes do not distort, is {}.",
                               text_of(study.overall, "baseline_accuracy"),
                               with_interval(study.overall["auroc"]))};
}

Finding on_classes(const Study& study) {
  const std::vector<Scorecard>& classes = study.classes;
  const auto hardest = std::ranges::min_element(
      classes, {}, [](const auto& card) { return card["recall"].value.value_or(2); });
  std::vector<std::size_t> mistakes = study.confusion[hardest - classes.begin()];
  mistakes[hardest - classes.begin()] = 0;
  const auto commonest = std::ranges::max_element(mistakes);
  if (*commonest == 0) return {"Where does it fail?", "It made no mistake here."};
  return {"Where does it fail?", fmt::format("Class '{}' is the hardest: {} of it is found, and "
                                             "the rest is most often taken for '{}'.",
                                             hardest->name, text_of(*hardest, "recall"),
                                             classes[commonest - mistakes.begin()].name)};
}

std::string on_gains(const Study& study) {
  std::vector<std::string> adding;
  for (const Scorecard& view : study.views) {
    if (view["gain"].lower > 0) adding.push_back(view.name);
  }
  if (adding.empty())
    return " Retrained without each in turn, no one view clearly adds to the others.";
  return fmt::format(" Retrained without each in turn, these clearly add to the others: {}.",
                     quoted_list(adding));
}

Finding on_views(const Study& study) {
  const bool has_classes = study.task() == Task::classify;
  const std::string_view fair = has_classes ? "alone_auroc" : "alone";
  const Scorecard& best =
      *std::ranges::find(study.views, study.verdicts.best_view, &Scorecard::name);
  const auto is_level = [&](const Scorecard& other) {
    return &other != &best && other[fair].value && other[fair].upper >= best[fair].lower;
  };
  const Score& first = study.overall.scores.front();
  std::string answer =
      fmt::format("Alone, '{}' does best ({} {}){}.", best.name,
                  has_classes ? "AUROC" : title(first), text_of(best, fair),
                  std::ranges::any_of(study.views, is_level) ? ", though not clearly" : "");
  if (study.options.retrain) return {"Which view matters?", answer + on_gains(study)};
  if (const auto needed = ranked(study.views, "missing");
      !needed.empty() && needed.front()["missing"].value < first.lower) {
    answer += fmt::format(" The model misses '{}' most: {} without it.", needed.front().name,
                          text_of(needed.front(), "missing"));
  }
  if (study.design != Design::saved_model)
    answer += " To learn what each adds to the others, retrain without it (--retrain).";
  return {"Which view matters?", answer};
}

// The sets reach their level over all rows, which may leave a rare class far below it.
std::string on_covered_classes(const Study& study) {
  std::vector<Scorecard> poor = ranked(study.classes, "set_coverage");
  std::erase_if(poor, [&](const Scorecard& card) {
    return card["set_coverage"].upper.value_or(1) >= study.options.coverage - 0.05;
  });
  if (poor.empty()) return "";
  return fmt::format(
      " But they hold class '{}' only {} of the time{}. With --class-weight balanced, and enough "
      "samples of it, they cover each class.",
      poor.front().name, text_of(poor.front(), "set_coverage"),
      poor.size() > 1 ? fmt::format(", and fall short for {} more", poor.size() - 1) : "");
}

Finding on_confidence(const Study& study) {
  const Scorecard& overall = study.overall;
  const double error = *overall["calibration_error"].value;
  const std::string_view verdict = error < 0.05  ? "Yes"
                                   : error < 0.1 ? "Roughly"
                                                 : "Not as a probability";
  std::string answer = fmt::format("{}: on average it is {:.1f} points from the real accuracy.",
                                   verdict, 100 * error);
  if (overall["set_coverage"].value) {
    answer += fmt::format(
        " Its sets of plausible classes, meant to hold the true one at least {:.3g}% of "
        "the time, did so {} of the time, with {:.2f} classes each.{}",
        100 * study.options.coverage, text_of(overall, "set_coverage"), *overall["set_size"].value,
        on_covered_classes(study));
  }
  return {"Can its confidence be trusted?", answer};
}

Finding on_damage(const Study& study) {
  const Scorecard noisy = ranked(study.views, "noise_8").front();
  std::string answer =
      fmt::format("With one view drowned in noise, accuracy is {} at worst ('{}').",
                  text_of(noisy, "noise_8"), noisy.name);
  if (const auto swapped = ranked(study.views, "swapped"); !swapped.empty()) {
    answer += fmt::format(" With one taken from the wrong sample, it is {} at worst ('{}').",
                          text_of(swapped.front(), "swapped"), swapped.front().name);
  }
  return {"What if an input is faulty?", answer};
}

Finding on_limits(const Study& study) {
  const std::string question = "What is not shown?";
  if (study.design == Design::saved_model)
    return {question,
            "These figures are too high if any of these samples or patients were in the training "
            "data."};
  const bool grouped = study.groups < study.overall.rows || study.design != Design::folds;
  return {
      question,
      fmt::format(
          "Samples from another site, batch or time need a test of their own. These figures are "
          "too "
          "high if the columns were chosen with these labels{}.",
          grouped ? "" : ", or if samples share a patient or source and were not grouped by it")};
}

std::vector<Finding> on_measurements(const Study& study) {
  const Scorecard& overall = study.overall;
  return {
      {"How close does it come?",
       fmt::format("On samples that it had not seen, it is off by {} on average. Its R² is {}, "
                   "where always guessing the mean scores 0.",
                   text_of(overall, "mean_absolute_error"), with_interval(overall["r_squared"]))},
      {"Can its intervals be trusted?",
       fmt::format("They are meant to hold the true value {:.3g}% of the time, and did so {} of "
                   "the time. They are {} wide on average.",
                   100 * study.options.coverage, text_of(overall, "interval_coverage"),
                   text_of(overall, "interval_width"))}};
}

std::vector<Finding> on_survival(const Study& study) {
  const Scorecard& overall = study.overall;
  return {
      {"Does it tell who is at risk?",
       fmt::format(
           "On samples that it had not seen, its concordance is {}: that is how often, of two "
           "samples, the one with the earlier event has the higher risk. Guessing scores 0.5.",
           with_interval(overall["concordance"]))},
      {"Can its curves be trusted?",
       fmt::format(
           "At the median follow-up, predicted and observed survival are {:.1f} points apart on "
           "average. The curves' squared error is {}, against {} with one curve for everyone.",
           100 * *overall["curve_calibration_error"].value,
           text_of(overall, "integrated_brier_score"), text_of(overall, "baseline_brier_score"))}};
}

std::string design_of(const Study& study) {
  const std::size_t folds = study.options.folds;
  if (study.design == Design::saved_model) return "a saved model on a new cohort";
  if (study.design == Design::given) return count_of(folds, "given split");
  if (study.design == Design::forward)
    return count_of(folds, "fold") + ", each tested on later samples";
  return fmt::format("{}-fold cross-validation, {}", folds,
                     count_of(study.options.repeats, "repeat"));
}

}  // namespace

std::vector<Scorecard> ranked(std::vector<Scorecard> cards, std::string_view score) {
  std::erase_if(cards, [&](const Scorecard& card) { return !card[score].value; });
  std::ranges::stable_sort(cards, {}, [&](const Scorecard& card) { return card[score].value; });
  return cards;
}

std::string count_of(std::size_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::vector<Finding> findings(const Study& study) {
  const bool has_classes = study.task() == Task::classify;
  std::vector found = has_classes                     ? std::vector{on_accuracy(study)}
                      : study.task() == Task::regress ? on_measurements(study)
                                                      : on_survival(study);
  if (!study.verdicts.beats_chance || study.verdicts.p_value)
    found.insert(found.begin(), on_chance(study));
  if (!study.verdicts.beats_chance) return found;
  if (has_classes) found.push_back(on_classes(study));
  if (study.views.size() > 1 && study.verdicts.best_view) found.push_back(on_views(study));
  if (has_classes) found.insert(found.end(), {on_confidence(study), on_damage(study)});
  found.push_back(on_limits(study));
  return found;
}

std::string protocol(const Study& study) {
  const bool grouped = study.groups < study.overall.rows;
  const std::string outcome = study.task() == Task::classify
                                  ? fmt::format("{} classes", study.classes.size())
                              : study.task() == Task::regress ? "a measurement"
                                                              : "time to an event";
  return fmt::format("{} samples{}, {}, {}; {}", study.overall.rows,
                     grouped ? fmt::format(" in {} groups", study.groups) : "", outcome,
                     count_of(study.views.size(), "view"), design_of(study));
}

}  // namespace manyview::report
