#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "report/figures.hpp"
#include "report/markers.hpp"
#include "report/report.hpp"

namespace manyview::report {
namespace {

using outcome::Mark;
using validation::Study;

Card view_table(const Evaluation& evaluation) {
  std::string caption = evaluation.overall.scores.front().title +
                        " when the model of all views is given only this one; with "
                        "the views above it; and from all "
                        "views when it is missing, taken from another sample, or drowned in noise "
                        "of 8 standard deviations.";
  if (evaluation.options.retrain)
    caption += " Gain is how much lower the loss is than for models trained without it.";
  return card_table("Which views matter", caption, "View", evaluation.views);
}

Card column_table(const Drivers& overall, std::string_view explained) {
  const bool has_folds = !overall.columns.empty() && overall.columns.front().stability;
  std::string caption = fmt::format(
      "How far each moves the {} of held-out samples (integrated gradients). This "
      "shows what the model uses, not what causes the outcome.{}",
      explained, has_folds ? " Stability is the share of the folds that have it on top too." : "");
  TextTable table{{"Column", "View", "Contribution"}};
  if (has_folds) table.header.emplace_back("Stability");
  for (const char* lead = " All of a view's columns together:"; const auto& view : overall.views) {
    caption += fmt::format("{} {} {:.3g}", std::exchange(lead, ","), view.view, view.contribution);
  }
  if (!overall.views.empty()) caption += '.';
  for (const ColumnContribution& column : overall.columns) {
    if (column.contribution == 0) break;
    const double share = std::abs(column.contribution / overall.columns.front().contribution);
    table.rows.push_back({{column.column},
                          {column.view},
                          number(fmt::format("{:.3g}", column.contribution), share)});
    if (has_folds)
      table.rows.back().push_back(number(fmt::format("{:.0f}%", 100 * *column.stability)));
  }
  return {"Top columns", caption, table};
}

Card mistake_table(const Study& study, const outcome::Wording& wording, const Labels& ids) {
  constexpr std::size_t most_samples = 12;
  struct Record {  // of one sample over the repeats
    std::size_t worst;
    metrics::Mean loss{}, right{};
  };
  const std::vector<Mark>& marks = study.answers.marks;
  const auto badness = [&](std::size_t at) {
    return std::pair(!marks[at].is_right, marks[at].loss);
  };
  std::map<std::size_t, Record> by_row;
  for (std::size_t at = 0; at < marks.size(); ++at) {
    Record& record = by_row.try_emplace(marks[at].row, Record{at}).first->second;
    if (badness(at) > badness(record.worst)) record.worst = at;
    record.loss.add(marks[at].loss);
    record.right.add(marks[at].is_right ? 1 : 0);
  }
  std::vector<Record> records;
  for (const auto& [row, record] : by_row) {
    if (record.right.value() < 1) records.push_back(record);
  }
  std::ranges::stable_sort(records, std::greater(), [](const Record& record) {
    return std::pair(-*record.right.value(), *record.loss.value());
  });
  TextTable table{wording.mistake_header};
  table.header.insert(table.header.begin(), ids.empty() ? "Sample number" : "Sample");
  for (const auto& [at, loss, right] :
       std::span(records).first(std::min(records.size(), most_samples))) {
    std::vector<Cell>& cells = table.rows.emplace_back(
        study.judge->mistake(marks[at], study.answers.predictions[at], right));
    const std::size_t row = marks[at].row;
    cells.insert(cells.begin(), {ids.empty() ? std::to_string(row + 1) : ids[row]});
  }
  return {std::string(wording.mistakes),
          records.empty() ? "No sample was ever wrong."
                          : "Check these samples for a wrong outcome or a swapped tube.",
          table};
}

// Accuracy moves in steps, so the ranking of the samples shows a gain sooner.
const Score& telling_gain(const Baseline& baseline, const outcome::Wording& wording) {
  return wording.fair_score.empty() ? baseline.gain.scores.front()
                                    : baseline.gain[wording.fair_score];
}

Finding on_baseline(const Evaluation& evaluation, const outcome::Wording& wording) {
  const Baseline &baseline = *evaluation.baseline, &linear = *evaluation.linear;
  const std::string question =
      fmt::format("Do the other views add to {}?", fmt::join(baseline.views, " and "));
  const Score& gain = telling_gain(baseline, wording);
  Score reached = baseline.scores[gain.name];
  if (!gain.lower || !reached.value)
    return {question, "Unknown: too few samples could be compared."};
  const std::string alone = text_of(reached);
  *reached.value += *gain.value;
  const std::string_view verdict = *gain.lower > 0  ? "Yes"
                                   : gain.upper < 0 ? "No, they harm"
                                                    : "Not clearly";
  return {question,
          fmt::format(
              "{}. {} goes from {} to {} on {} samples, a gain of {}. One penalised linear model "
              "of all "
              "columns scores {}, over which the gain is {}. In brackets are 95% intervals.",
              verdict, gain.title, alone, text_of(reached), baseline.gain.rows, with_interval(gain),
              text_of(linear.scores[gain.name]), with_interval(telling_gain(linear, wording)))};
}

Card baseline_table(const Evaluation& evaluation, const outcome::Wording& wording) {
  std::vector cards{evaluation.baseline->scores, evaluation.baseline->gain,
                    evaluation.linear->scores, evaluation.linear->gain};
  cards[0].name = fmt::format("{} alone", fmt::join(evaluation.baseline->views, " and "));
  cards[2].name = "Linear, of all columns";
  cards[1].name = cards[3].name = "Gain over that";
  return card_table(
      "Simpler models",
      "Trained on the same folds. A gain is paired, and is positive where the whole model is "
      "better, also for an error.",
      "Model", cards, wording.headline);
}

// From the figure for a paper, through the markers and the views, to what only a modeller asks.
std::vector<Card> page_of(const Study& study, const std::vector<Card>& tables, const Labels& ids) {
  const Evaluation& evaluation = study.evaluation;
  const validation::Illustrations& drawn = study.illustrations;
  const outcome::Wording wording = study.judge->wording();
  const std::vector<Card> own = study.judge->cards(evaluation, study.answers);
  const auto after_lead = own.begin() + std::min<std::ptrdiff_t>(2, std::ssize(own));
  const Card scores = score_table(evaluation.overall);
  std::vector<Card> cards(own.begin(), after_lead);
  if (cards.size() == 1) cards.push_back(scores);
  std::ranges::move(marker_cards(drawn.tested, drawn.marker_groups), std::back_inserter(cards));
  cards.insert(cards.end(), tables.begin(), tables.end());
  cards.insert(cards.end(), after_lead, own.end());
  if (own.size() > 1) cards.push_back(scores);
  if (evaluation.verdicts.beats_chance) {  // what a model at chance uses is noise
    cards.push_back(column_table(drawn.explanation.overall, wording.explained));
    if (!evaluation.classes.empty()) cards.push_back(class_drivers(drawn.explanation));
  }
  if (!drawn.map.points.empty()) cards.push_back(map_figure(drawn.map, "Map of the samples"));
  if (evaluation.options.show_ids) cards.push_back(mistake_table(study, wording, ids));
  cards.push_back(noise_figure(evaluation));
  if (!drawn.curves.empty()) cards.push_back(training_figure(drawn.curves));
  return cards;
}

}  // namespace

Report report_of(const Study& study, const Labels& ids) {
  const Evaluation& evaluation = study.evaluation;
  const outcome::Wording wording = study.judge->wording();
  Report report{.title = fmt::format("How far to trust this {}", wording.model),
                .protocol = protocol(study),
                .findings = findings(study),
                .warnings = evaluation.warnings,
                .tables = study.judge->tables(evaluation)};
  for (const std::string_view name : wording.headline)
    report.headline.push_back({evaluation.overall[name].title, text_of(evaluation.overall[name])});
  std::vector<Card> parts = {view_table(evaluation)};
  if (!evaluation.per_group.empty()) {
    parts.push_back(card_table("Each group", "The scores within each group.", "Group",
                               evaluation.per_group, wording.group_scores));
  }
  report.tables.insert(report.tables.end(), parts.rbegin(), parts.rend());
  if (evaluation.baseline) {
    report.findings.insert(report.findings.begin(), on_baseline(evaluation, wording));
    parts.insert(parts.begin(), baseline_table(evaluation, wording));
    report.tables.insert(report.tables.begin(), parts.front());
  }
  report.tables.insert(report.tables.begin(), score_table(evaluation.overall));
  if (evaluation.options.charts) report.cards = page_of(study, parts, ids);
  return report;
}

}  // namespace manyview::report
