#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "charts/axes.hpp"
#include "outcome/classes/judge.hpp"

namespace manyview::outcome {
namespace {

using namespace charts;
using Scored = std::span<const metrics::Answer>;
using Style = Series::Style;

constexpr std::size_t most_classes_shown = 15;
constexpr std::size_t most_curves = 7;

Series histogram(std::string name, std::span<const float> shares) {
  constexpr int bins = 20;
  std::vector<double> counts(bins);
  for (const float share : shares)
    ++counts[std::clamp(static_cast<int>(share * bins), 0, bins - 1)];
  Series steps{std::move(name), Style::line};
  for (double bin = 0; const double count : counts) {
    const double height = 100 * count / static_cast<double>(shares.size());
    steps.points.push_back({bin / bins, height});
    steps.points.push_back({++bin / bins, height});
  }
  return steps;
}

// How many of a class's answers, and of the others, reach each threshold on its probability.
struct Reached {
  double inside = 0;
  double outside = 0;
};

std::vector<Reached> thresholds(Scored answers, std::size_t label) {
  std::vector<std::pair<float, bool>> ranked;
  for (const metrics::Answer& answer : answers)
    ranked.emplace_back(answer.probabilities[label], answer.truth == label);
  std::ranges::sort(ranked, std::greater());
  std::vector<Reached> steps;
  Reached reached;
  for (std::size_t at = 0; at < ranked.size(); ++at) {
    ++(ranked[at].second ? reached.inside : reached.outside);
    if (at + 1 == ranked.size() || ranked[at + 1].first < ranked[at].first)
      steps.push_back(reached);
  }
  return steps;
}

// Leaves out a point that the eye could not tell from the one before it.
void extend(Series& curve, Point point) {
  const std::vector<Point>& points = curve.points;
  if (points.empty() ||
      std::abs(point.x - points.back().x) + std::abs(point.y - points.back().y) > 0.3)
    curve.points.push_back(point);
}

Card roc_figure(Scored answers, const Rows& shown, std::span<const Scorecard> classes) {
  std::vector<Series> curves{diagonal()};
  for (const std::size_t label : shown) {
    const std::vector<Reached> steps = thresholds(answers, label);
    const Reached all = steps.back();
    if (all.inside * all.outside == 0) continue;
    Series curve{"", Style::line, {{0, 0}}};
    double area = 0;
    for (Reached last; const Reached& step : steps) {
      area += (step.outside - last.outside) * (step.inside + last.inside) / 2;
      extend(curve, {100 * step.outside / all.outside, 100 * step.inside / all.inside});
      last = step;
    }
    curve.name = fmt::format("{} ({:.3f})", classes[label].name, area / (all.inside * all.outside));
    curves.push_back(std::move(curve));
  }
  return {"ROC curves",
          "A class against the rest, with the area under its curve. The diagonal is chance.",
          square_plot("Others taken for it, %", "Recall, %", curves)};
}

Card precision_figure(Scored answers, const Rows& shown, std::span<const Scorecard> classes) {
  std::vector<Series> curves;
  for (const std::size_t label : shown) {
    const std::vector<Reached> steps = thresholds(answers, label);
    const Reached all = steps.back();
    if (all.inside == 0) continue;
    Series curve{"", Style::line};
    double average = 0;
    for (double found = 0; const auto [inside, outside] : steps) {
      const double precision = inside / (inside + outside);
      if (inside == found) continue;
      average += precision * (inside - found) / all.inside;
      extend(curve, {100 * found / all.inside, 100 * precision});
      extend(curve, {100 * (found = inside) / all.inside, 100 * precision});
    }
    curve.name = fmt::format("{} ({:.2f})", classes[label].name, average);
    curves.push_back(std::move(curve));
  }
  return {"Precision and recall",
          "With the average precision. Chance is the class's share of the samples, so this "
          "tells more of a rare class.",
          square_plot("Recall, %", "Precision, %", curves)};
}

Card confusion_figure(const Evaluation& evaluation) {
  const auto repeats = static_cast<double>(evaluation.options.repeats);
  Grid grid;
  for (const Scorecard& each : evaluation.classes) grid.row_names.push_back(each.name);
  grid.column_names = grid.row_names;
  for (const Rows& counts : evaluation.confusion) {
    const double all = std::max(std::accumulate(counts.begin(), counts.end(), 0.0), 1.0);
    std::vector<Grid::Cell>& row = grid.rows.emplace_back();
    for (const std::size_t count : counts) {
      const double mean = static_cast<double>(count) / repeats;
      row.push_back({fmt::format("{}", mean < 100 ? std::round(10 * mean) / 10 : std::round(mean)),
                     static_cast<double>(count) / all});
    }
  }
  return {"Confusion matrix",
          fmt::format(
              "Each row is a true class, and counts its samples by what the model called them{}.",
              repeats > 1 ? ", on average over the repeats" : ""),
          grid};
}

Card reliability_figure(Scored answers) {
  Series common{"A tenth of the answers or more", Style::dots};
  Series rare{"Fewer", Style::dots};
  for (const auto& [rows, confidence, accuracy] : metrics::reliability(answers)) {
    (10 * rows >= answers.size() ? common : rare)
        .points.push_back({100 * confidence, 100 * accuracy});
  }
  return {"Confidence against accuracy",
          "Below the diagonal the model is too sure. A point with few answers behind it "
          "wanders by chance.",
          square_plot("Stated confidence, %", "Accuracy, %", {diagonal(), common, rare}),
          Width::third};
}

Card abstention_figure(Scored answers) {
  std::vector<std::pair<float, bool>> surest_first;
  for (const metrics::Answer& answer : answers)
    surest_first.emplace_back(answer.confidence(), answer.right());
  std::ranges::stable_sort(surest_first, std::greater(), [](auto pair) { return pair.first; });
  Series curve;
  for (int aside = 0; aside <= 50; aside += 5) {
    const auto kept = std::span(surest_first).first(answers.size() - answers.size() * aside / 100);
    const auto right = std::ranges::count_if(kept, [](auto pair) { return pair.second; });
    curve.points.push_back({1.0 * aside, 100.0 * right / kept.size()});
  }
  return {
      "Abstaining when unsure",
      fmt::format("Set aside the least confident fifth for a second look, and the rest "
                  "are {:.1f}% right.",
                  curve.points[4].y),
      Plot{Axis::round("Samples set aside, %", 0, 50), percent_axis("Accuracy", {curve}), {curve}},
      Width::third};
}

Card vacuity_figure(std::span<const float> clean, std::span<const float> drowned) {
  return {"Knowing when it does not know",
          fmt::format("Vacuity is lack of evidence. It should be near 1 when every view has "
                      "noise of {:g} standard deviations.",
                      drowning_noise),
          Plot{Axis::round("Vacuity", 0, 1),
               Axis::round("Samples, %", 0, 100),
               {histogram("Clean", clean), histogram("Noisy", drowned)}},
          Width::third};
}

// Stands in for a confusion matrix that is too large to read.
Card commonest_mistakes(const Evaluation& evaluation) {
  TextTable table{{"True class", "Taken for", "Times"}};
  for (std::size_t truth = 0; truth < evaluation.classes.size(); ++truth) {
    const auto answers =
        static_cast<double>(evaluation.classes[truth].rows * evaluation.options.repeats);
    for (std::size_t label = 0; label < evaluation.classes.size(); ++label) {
      const std::size_t count = evaluation.confusion[truth][label];
      if (label == truth || count == 0) continue;
      table.rows.push_back({{evaluation.classes[truth].name},
                            {evaluation.classes[label].name},
                            number(std::to_string(count), static_cast<double>(count) / answers)});
    }
  }
  std::ranges::stable_sort(table.rows, std::greater(),
                           [](const auto& row) { return row[2].share; });
  table.rows.resize(std::min(table.rows.size(), most_classes_shown));
  return {"Commonest confusions",
          "How often the model took one class for another, over all repeats.", table};
}

}  // namespace

Rows shown_classes(const Evaluation& evaluation, std::size_t most) {
  Rows shown = row_range(0, evaluation.classes.size());
  if (shown.size() <= most) return shown;
  std::ranges::stable_sort(
      shown, {}, [&](std::size_t k) { return evaluation.classes[k]["recall"].value.value_or(2); });
  shown.resize(most);
  return shown;
}

Card class_table(std::span<const Scorecard> classes) {
  return card_table("Each class",
                    "Recall is how much of a class is found. Precision is how often that answer "
                    "is right. Set coverage is how often the class is in the set.",
                    "Class", classes);
}

std::vector<Card> class_cards(const Evaluation& evaluation, Scored answers,
                              std::span<const float> drowned_vacuity) {
  std::vector<float> vacuity(answers.size());
  for (std::size_t at = 0; at < vacuity.size(); ++at)
    vacuity[at] = evaluation.predictions[at].vacuity;
  const bool few = evaluation.classes.size() <= most_classes_shown;
  Card classes = class_table(
      items_at<Scorecard>(evaluation.classes, shown_classes(evaluation, most_classes_shown)));
  classes.width = Width::half;
  if (!few) classes.title = "Hardest classes";
  const Rows curves = shown_classes(evaluation, most_curves);
  // Of two classes, each curve is the other's mirror image.
  return {roc_figure(answers, curves.size() == 2 ? Rows{1} : curves, evaluation.classes),
          few ? confusion_figure(evaluation) : commonest_mistakes(evaluation),
          classes,
          precision_figure(answers, curves, evaluation.classes),
          reliability_figure(answers),
          abstention_figure(answers),
          vacuity_figure(vacuity, drowned_vacuity)};
}

}  // namespace manyview::outcome
