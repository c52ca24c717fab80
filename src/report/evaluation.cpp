#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "report/figures.hpp"
#include "report/report.hpp"

namespace manyview::report {
namespace {

using outcome::Mark;
using validation::Study;

Card view_table(const Evaluation& evaluation) {
  std::string caption = evaluation.overall.scores.front().title +
                        ", in percent, when the model of all views is given only this one; with "
                        "the views above it; and from all "
                        "views when it is missing, taken from another sample, or drowned in noise "
                        "of 8 standard deviations.";
  if (evaluation.options.retrain)
    caption += " Gain is how much lower the loss is than for models trained without it.";
  return card_table("Which views matter", caption, "View", evaluation.views);
}

Card column_table(const Drivers& overall, std::string_view explained, Width width) {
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
  return {"Top columns", caption, table, width};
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

void add_markers(std::vector<Card>& cards, const validation::Illustrations& drawn,
                 const outcome::Wording& wording) {
  if (!drawn.markers.empty()) {
    cards.push_back(marker_figure(
        drawn.markers, drawn.marker_groups.names,
        fmt::format(
            "The mean of the top columns in {}, in standard deviations from the average sample.",
            drawn.marker_groups.phrase),
        Width::half));
  }
  cards.push_back(column_table(drawn.explanation.overall, wording.explained,
                               drawn.markers.empty() ? Width::full : Width::half));
}

// The chart of noise fills the last line, or shares a new one with that of the training.
void add_charts(std::vector<Card>& cards, const Study& study) {
  std::ranges::move(study.judge->cards(study.evaluation, study.answers), std::back_inserter(cards));
  if (!study.illustrations.map.points.empty())
    cards.push_back(map_figure(study.illustrations.map, Width::third, "Map of the samples"));
  int used = 0;
  for (const Card& card : cards) used = (used + static_cast<int>(card.width)) % 6;
  cards.push_back(noise_figure(study.evaluation, used == 4 ? Width::third : Width::half));
  if (used == 0) cards.push_back(training_figure(study.illustrations.curves));
}

Finding on_baseline(const Baseline& baseline) {
  const std::string question =
      fmt::format("Do the other views add to {}?", fmt::join(baseline.views, " and "));
  // Accuracy moves in steps, so the ranking of the samples shows a gain sooner.
  const std::vector<Score>& gains = baseline.gain.scores;
  const auto ranking = std::ranges::find(gains, "auroc", &Score::name);
  const Score& gain = ranking == gains.end() ? gains.front() : *ranking;
  const Score& alone = baseline.scores[gain.name];
  if (!gain.value || !gain.lower || !gain.upper || !alone.value)
    return {question, "Unknown: too few samples could be compared."};
  const std::string_view verdict = *gain.lower > 0   ? "Yes"
                                   : *gain.upper < 0 ? "No, they harm"
                                                     : "Not clearly";
  return {question, fmt::format("{}. {} goes from {:.3f} to {:.3f} on {} samples, a gain of {:.3f} "
                                "(95% interval {:.3f} to {:.3f}).",
                                verdict, gain.title, *alone.value, *alone.value + *gain.value,
                                baseline.gain.rows, *gain.value, *gain.lower, *gain.upper)};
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
  if (evaluation.baseline)
    report.findings.insert(report.findings.begin(), on_baseline(*evaluation.baseline));
  for (const std::string_view name : wording.headline)
    report.headline.push_back({evaluation.overall[name].title, text_of(evaluation.overall[name])});
  std::vector<Card> parts = {view_table(evaluation)};
  if (!evaluation.per_group.empty()) {
    parts.push_back(card_table("Each group", "The scores within each group.", "Group",
                               evaluation.per_group, wording.group_scores));
  }
  report.tables.insert(report.tables.begin(), score_table(evaluation.overall));
  report.tables.insert(report.tables.end(), parts.rbegin(), parts.rend());
  if (!evaluation.options.charts) return report;
  std::vector<Card>& cards = report.cards;
  const bool has_markers = evaluation.verdicts.beats_chance;  // those of chance are noise
  if (has_markers) add_markers(cards, study.illustrations, wording);
  cards.insert(cards.end(), parts.begin(), parts.end());
  add_charts(cards, study);
  cards.insert(cards.end(), {mistake_table(study, wording, ids), report.tables.front()});
  if (has_markers && !evaluation.classes.empty())
    cards.push_back(class_markers(study.illustrations.explanation));
  return report;
}

}  // namespace manyview::report
