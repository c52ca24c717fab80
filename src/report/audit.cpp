#include "manyview/audit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "base/rows.hpp"
#include "charts/scores.hpp"
#include "dataset/labels.hpp"
#include "report/text.hpp"

namespace manyview {
namespace {

using namespace charts;

constexpr std::size_t most_ranked = 100, most_lines = 15;

std::string verdict_of(const Audit& audit) {
  return !audit.findings.empty() ? "Check these first"
         : audit.unchecked.empty()
             ? "Nothing was flagged"
             : "Some checks could not run, so the lack of a flag does not clear this cohort";
}

Card ranking_figure(const std::string& title, const std::string& caption,
                    std::vector<double> scores) {
  std::ranges::sort(scores, std::greater());
  scores.resize(std::min(scores.size(), most_ranked));
  Series flagged{"Flagged", Series::Style::dots}, rest{"Not flagged", Series::Style::dots};
  for (double rank = 1; const double score : scores)
    (score > 0.5 ? flagged : rest).points.push_back({rank++, score});
  const Axis ranks =
      Axis::round("Samples, the most suspect first", 0, static_cast<double>(scores.size()));
  return {title, caption,
          Plot{ranks,
               Axis::round("Score", 0, 1),
               {rest, flagged, {"", Series::Style::guide, {{0, 0.5}, {ranks.high, 0.5}}}}},
          Width::third};
}

Card view_figure(const Audit& audit, bool has_batches) {
  Grid grid{.column_names = {"Swaps found"}};
  if (has_batches) grid.column_names.emplace_back("Batch effect");
  const auto share = [](std::optional<double> value, double sign) {
    return Grid::Cell{value ? fmt::format("{:.0f}%", 100 * *value) : "n/a",
                      sign * value.value_or(0), value};
  };
  for (const ViewAudit& view : audit.views) {
    grid.row_names.push_back(view.name);
    grid.rows.push_back({share(view.detection_rate, 1)});
    if (has_batches) grid.rows.back().push_back(share(view.batch_variance, -1));
  }
  return {
      "Each view",
      fmt::format("The share of swaps that the audit finds when it plants them in this cohort. "
                  "Where it is low, the lack of a flag means little.{}",
                  has_batches
                      ? " Beside it is the share of the view's variance that the batches explain."
                      : ""),
      grid};
}

Card overlap_figure(const Audit& audit) {
  Grid grid;
  for (const ViewAudit& view : audit.views) grid.column_names.push_back(view.name);
  for (const auto& [views, rows] :
       std::span(audit.overlap).first(std::min(audit.overlap.size(), most_lines))) {
    grid.row_names.push_back(count_of(rows, "sample"));
    std::vector<Grid::Cell>& cells = grid.rows.emplace_back();
    for (const ViewAudit& view : audit.views)
      cells.push_back(std::ranges::count(views, view.name) > 0 ? Grid::Cell{"yes", 0.8, 1}
                                                               : Grid::Cell{"no", 0, 0});
  }
  return {"Overlap of the views", "Which samples have which views.", grid};
}

// `members` has the rows of each line.
Card label_figure(const std::string& title, const std::string& caption,
                  const dataset::EncodedLabels& labels, std::vector<std::string> lines,
                  std::span<const Rows> members) {
  lines.resize(std::min(lines.size(), 2 * most_lines));
  Grid grid{std::move(lines), labels.names};
  for (const Rows& rows : members.first(grid.row_names.size())) {
    std::vector<Grid::Cell>& cells = grid.rows.emplace_back();
    for (int label = 0; std::cmp_less(label, labels.names.size()); ++label) {
      const auto count =
          std::ranges::count(rows, label, [&](std::size_t row) { return labels.codes[row]; });
      cells.push_back(
          {std::to_string(count), static_cast<double>(count) / static_cast<double>(rows.size())});
    }
  }
  return {title, caption, grid};
}

void add_label_figures(const Audit& audit, const Views& views, const SampleInfo& info,
                       std::vector<Card>& cards) {
  const dataset::EncodedLabels labels = dataset::encode_labels(info.labels),
                               batches = dataset::encode_labels(info.batches);
  if (labels.names.empty() || labels.names.size() > most_lines) return;
  std::vector<Rows> members(batches.names.size());
  for (std::size_t row = 0; row < batches.codes.size(); ++row) {
    if (batches.codes[row] != dataset::EncodedLabels::none)
      members[batches.codes[row]].push_back(row);
  }
  if (!members.empty())
    cards.push_back(label_figure("Labels by batch", "Ideally every batch holds the same mix.",
                                 labels, batches.names, members));
  members = {row_range(0, labels.codes.size())};
  std::vector<std::string> lines{"All samples"};
  for (std::size_t v = 0; v < views.size(); ++v) {
    Rows lacking = members.front();
    std::erase_if(lacking, [&](std::size_t row) { return views[v].values.has_row(row); });
    if (lacking.empty()) continue;
    lines.push_back("Without " + audit.views[v].name);
    members.push_back(std::move(lacking));
  }
  if (lines.size() > 1)
    cards.push_back(label_figure("Labels by missing view",
                                 "Ideally the samples that lack a view are like the rest.", labels,
                                 lines, members));
}

}  // namespace

Report report_of(const Audit& audit, const Cohort& cohort) {
  const SampleInfo& info = cohort.info();
  TextTable found;
  for (const auto& [kind, text] : audit.findings) found.rows.push_back({{kind}, {text}});
  for (const std::string& text : audit.unchecked) found.rows.push_back({{"not checked"}, {text}});
  std::vector<double> mismatches, outliers, doubts;
  for (const SampleAudit& sample : audit.samples) {
    mismatches.push_back(sample.mismatch);
    outliers.push_back(sample.outlier);
    if (sample.label_doubt) doubts.push_back(*sample.label_doubt);
  }
  std::vector cards{
      Card{verdict_of(audit),
           "A flag is a reason to look at the records, and no proof of a fault. This page names "
           "single "
           "samples and their labels, so share it only as you would the data.",
           found, Width::full},
      view_figure(audit, !info.batches.empty()), overlap_figure(audit),
      ranking_figure("Mix-ups", "The probability that one of a sample's views is another sample's.",
                     mismatches),
      ranking_figure("Outliers", "How far a sample lies from its neighbours, in its oddest view.",
                     outliers)};
  if (!doubts.empty())
    cards.push_back(ranking_figure(
        "Wrong labels", "The probability that a label is wrong, by models that never saw it.",
        doubts));
  add_label_figures(audit, cohort.views(), info, cards);
  return {
      .title = "Audit of the cohort",
      .protocol = count_of(cohort.size(), "sample") + ", " + count_of(audit.views.size(), "view"),
      .settings = info.labels.empty() ? "without labels" : "with labels",
      .cards = cards};
}

std::string to_text(const Audit& audit) {
  using namespace report;
  constexpr std::size_t most_overlaps = 8;
  std::string text = verdict_of(audit) + "\n";
  for (const AuditFinding& finding : audit.findings) text += paragraph(finding.text);
  if (!audit.unchecked.empty()) text += "\nNot checked\n";
  for (const std::string& line : audit.unchecked) text += paragraph(line);
  TextRows views{{"view", "samples", "planted swaps found"}};
  for (const auto& [name, rows, detection_rate, batch_variance] : audit.views) {
    views.push_back(
        {name, std::to_string(rows), detection_rate ? percent(*detection_rate) : "n/a"});
    if (!batch_variance) continue;
    views.front().resize(4, "variance from batches");
    views.back().push_back(percent(*batch_variance));
  }
  TextRows overlap{{"samples", "views"}};
  for (const auto& [names, rows] : audit.overlap) {
    if (overlap.size() <= most_overlaps)
      overlap.push_back({std::to_string(rows), fmt::format("{}", fmt::join(names, ", "))});
  }
  return fmt::format("{}\nEach view\n{}\nOverlap\n{}", text, format_table(views),
                     format_table(overlap));
}

Result to_result(const Audit& audit, const Cohort& cohort) {
  Result table{audit.samples.size()};
  const auto add_score = [&](const char* name, auto SampleAudit::* score) {
    table.add(name, [&](std::size_t row) {
      return static_cast<float>(std::optional(audit.samples[row].*score).value_or(NAN));
    });
  };
  const auto add_text = [&](const char* name, std::string SampleAudit::* text) {
    table.add(name, [&](std::size_t row) { return audit.samples[row].*text; });
  };
  const auto add_other = [&](const char* name, std::optional<std::size_t> SampleAudit::* other) {
    Result::Samples others;
    for (const SampleAudit& sample : audit.samples)
      others.rows.push_back(sample.*other ? static_cast<int>(*(sample.*other)) : -1);
    table.columns.push_back({name, others});
  };
  add_score("mismatch", &SampleAudit::mismatch);
  add_text("mismatch_view", &SampleAudit::mismatch_view);
  add_other("belongs_to", &SampleAudit::belongs_to);
  add_score("outlier", &SampleAudit::outlier);
  add_text("outlier_view", &SampleAudit::outlier_view);
  add_other("duplicate_of", &SampleAudit::duplicate_of);
  if (cohort.info().labels.empty()) return table;
  add_score("label_doubt", &SampleAudit::label_doubt);
  add_text("likely_label", &SampleAudit::likely_label);
  return table;
}

}  // namespace manyview
