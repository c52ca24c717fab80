#include "manyview/audit.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "audit/cohort.hpp"
#include "base/messages.hpp"

namespace manyview {
namespace {

using auditing::ProjectedCohort;

constexpr std::size_t most_of_a_kind = 10;  // of findings; the table has all

std::vector<Overlap> overlap_of(const ProjectedCohort& cohort) {
  std::map<Rows, std::size_t> counts;
  for (std::size_t row = 0; row < cohort.rows(); ++row) {
    Rows views = row_range(0, cohort.components.size());
    std::erase_if(views, [&](std::size_t v) { return !cohort.data.tables[v].has(row); });
    ++counts[views];
  }
  std::vector<Overlap> all;
  for (const auto& [views, rows] : counts) {
    all.push_back({{}, rows});
    for (const std::size_t v : views) all.back().views.push_back(cohort.name(v));
  }
  std::ranges::stable_sort(all, std::greater(), &Overlap::rows);
  return all;
}

void add_sample_findings(const ProjectedCohort& cohort, Audit& audit) {
  const auto add = [&](const char* kind, const auto& score, const auto& text) {
    Rows rows = row_range(0, cohort.rows());
    std::erase_if(rows, [&](std::size_t row) { return score(audit.samples[row], row) <= 0.5; });
    std::ranges::stable_sort(rows, std::greater(),
                             [&](std::size_t row) { return score(audit.samples[row], row); });
    for (const std::size_t row : rows)
      audit.findings.push_back(
          {kind, fmt::format("Sample {}{}.", cohort.sample(row), text(audit.samples[row], row))});
  };
  add(
      "mismatch", [](const SampleAudit& sample, auto) { return sample.mismatch; },
      [&](const SampleAudit& sample, std::size_t row) {
        const auto has = [&](const dataset::CheckedTable& table) { return table.has(row); };
        const bool has_two = std::ranges::count_if(cohort.data.tables, has) == 2;
        return fmt::format(
            ": its '{}' does not fit its other {} (probability {:.2f}){}", sample.mismatch_view,
            has_two ? "view, and either may be the wrong one" : "views", sample.mismatch,
            sample.belongs_to ? ". It fits " + cohort.sample(*sample.belongs_to) : "");
      });
  add(
      "duplicate",
      [&](const SampleAudit& sample, std::size_t row) {  // once for each pair
        const auto& other = sample.duplicate_of;
        return other && (row < *other || audit.samples[*other].duplicate_of != row) ? 1.0 : 0.0;
      },
      [&](const SampleAudit& sample, auto) {
        return " is a near copy of " + cohort.sample(*sample.duplicate_of);
      });
  add(
      "label", [](const SampleAudit& sample, auto) { return sample.label_doubt.value_or(0); },
      [&](const SampleAudit& sample, std::size_t row) {
        return fmt::format(" is labelled '{}', but looks like '{}' (probability {:.2f})",
                           cohort.info.labels[row], sample.likely_label, *sample.label_doubt);
      });
  add(
      "outlier", [](const SampleAudit& sample, auto) { return sample.outlier; },
      [](const SampleAudit& sample, auto) {
        return fmt::format(" lies far from all others in '{}'", sample.outlier_view);
      });
}

// Faults of whole tables come first, since they can cause the others.
std::vector<AuditFinding> in_order(const std::vector<AuditFinding>& findings) {
  std::vector<AuditFinding> kept;
  for (const char* kind :
       {"order", "confounding", "absence", "mismatch", "duplicate", "label", "outlier", "batch"}) {
    std::size_t count = 0;
    for (const AuditFinding& finding : findings) {
      if (finding.kind == kind && ++count <= most_of_a_kind) kept.push_back(finding);
    }
    if (count > most_of_a_kind)
      kept.push_back({kind, fmt::format("And {} more of this kind.", count - most_of_a_kind)});
  }
  return kept;
}

}  // namespace

Audit audit(const Cohort& given, const AuditOptions& options, const Run& run) {
  const Views& views = given.measurements();
  const SampleInfo& info = given.info();
  const ProjectedCohort cohort(views, info, options, run);
  Audit result{.samples = std::vector<SampleAudit>(cohort.rows()), .overlap = overlap_of(cohort)};
  for (std::size_t v = 0; v < views.size(); ++v)
    result.views.push_back({cohort.name(v), cohort.components[v].rows.size()});
  check_order(cohort, result);
  check_confounding(cohort, result);
  check_mismatches(cohort, result);
  check_neighbours(cohort, result);
  if (!info.labels.empty()) check_labels(views, cohort, result);
  add_sample_findings(cohort, result);
  result.findings = in_order(result.findings);
  return result;
}

}  // namespace manyview
