#include <fmt/format.h>

#include <algorithm>

#include "outcome/classes/judge.hpp"

namespace manyview::outcome {
namespace {

using namespace charts;

Finding on_accuracy(const Evaluation& evaluation) {
  const Score& accuracy = evaluation.overall["accuracy"];
  std::string answer =
      fmt::format("{} of the time, on samples that it had not seen.", text_of(accuracy));
  if (accuracy.lower) {
    answer +=
        fmt::format(" With this much data the true figure is likely between {:.0f}% and {:.0f}%.",
                    100 * *accuracy.lower, 100 * *accuracy.upper);
  }
  return {"How often is it right?",
          answer + fmt::format(" Always guessing the commonest class scores {}. The AUROC, which "
                               "rare classes do not distort, is {}.",
                               text_of(evaluation.overall["baseline_accuracy"]),
                               with_interval(evaluation.overall["auroc"]))};
}

Finding on_classes(const Evaluation& evaluation) {
  const std::vector<Scorecard>& classes = evaluation.classes;
  const auto hardest = std::ranges::min_element(
      classes, {}, [](const auto& card) { return card["recall"].value.value_or(2); });
  std::vector<std::size_t> mistakes = evaluation.confusion[hardest - classes.begin()];
  mistakes[hardest - classes.begin()] = 0;
  const auto commonest = std::ranges::max_element(mistakes);
  if (*commonest == 0) return {"Where does it fail?", "It made no mistake here."};
  return {"Where does it fail?", fmt::format("Class '{}' is the hardest: {} of it is found, and "
                                             "the rest is most often taken for '{}'.",
                                             hardest->name, text_of((*hardest)["recall"]),
                                             classes[commonest - mistakes.begin()].name)};
}

// A class with few rows can fall short of the level.
std::string on_covered_classes(const Evaluation& evaluation) {
  std::vector<Scorecard> poor = ranked(evaluation.classes, "set_coverage");
  std::erase_if(poor, [&](const Scorecard& card) {
    return card["set_coverage"].upper.value_or(1) >= evaluation.options.coverage - 0.05;
  });
  if (poor.empty()) return "";
  return fmt::format(
      " But they hold class '{}' only {} of the time{}.", poor.front().name,
      text_of(poor.front()["set_coverage"]),
      poor.size() > 1 ? fmt::format(", and fall short for {} more", poor.size() - 1) : "");
}

Finding on_confidence(const Evaluation& evaluation) {
  const Scorecard& overall = evaluation.overall;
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
        100 * evaluation.options.coverage, text_of(overall["set_coverage"]),
        *overall["set_size"].value, on_covered_classes(evaluation));
  }
  return {"Can its confidence be trusted?", answer};
}

Finding on_damage(const Evaluation& evaluation) {
  const Scorecard noisy = ranked(evaluation.views, "noise_8").front();
  std::string answer =
      fmt::format("With one view drowned in noise, accuracy is {} at worst ('{}').",
                  text_of(noisy["noise_8"]), noisy.name);
  if (const auto swapped = ranked(evaluation.views, "swapped"); !swapped.empty()) {
    answer += fmt::format(" With one taken from the wrong sample, it is {} at worst ('{}').",
                          text_of(swapped.front()["swapped"]), swapped.front().name);
  }
  return {"What if an input is faulty?", answer};
}

}  // namespace

std::vector<Finding> class_findings(const Evaluation& evaluation) {
  if (!evaluation.verdicts.beats_chance) return {on_accuracy(evaluation)};
  return {on_accuracy(evaluation), on_classes(evaluation), on_confidence(evaluation),
          on_damage(evaluation)};
}

}  // namespace manyview::outcome
