#include <algorithm>
#include <functional>
#include <map>

#include "audit/matcher.hpp"
#include "base/messages.hpp"

namespace manyview::auditing {
namespace {

constexpr std::size_t most_patterns = 6;  // of other views, for each view
constexpr std::size_t least_matched_rows = 20;
constexpr double least_detection_rate = 0.05;

// For each row: how one of its views fits the others, if that could be tested.
using Mismatches = std::vector<std::optional<Mismatch>>;

bool is_tested(const Mismatches& view) {
  return std::ranges::any_of(view, [](const auto& row) { return row.has_value(); });
}

// Samples differ in the other views that they have. Each of the commonest sets gets a model, and
// a row takes the one that reads most of its views.
Mismatches test_view(const ProjectedCohort& cohort, std::size_t view) {
  std::map<Rows, Rows> by_others;
  for (const std::size_t row : cohort.components[view].rows) {
    Rows others = row_range(0, cohort.components.size());
    std::erase_if(others,
                  [&](std::size_t v) { return v == view || !cohort.components[v].is_sound(row); });
    if (!others.empty() && cohort.components[view].is_sound(row)) by_others[others].push_back(row);
  }
  std::vector<Rows> patterns;
  patterns.reserve(by_others.size());
  for (const auto& [others, rows] : by_others) patterns.push_back(others);
  std::ranges::stable_sort(patterns, std::greater(),
                           [&](const Rows& each) { return by_others[each].size(); });
  patterns.resize(std::min(patterns.size(), most_patterns));
  std::ranges::stable_sort(patterns, std::greater(), &Rows::size);
  Mismatches found(cohort.rows());
  for (const Rows& pattern : patterns) {
    Rows rows;
    for (const auto& [others, own] : by_others) {
      if (std::ranges::includes(others, pattern)) rows.insert(rows.end(), own.begin(), own.end());
    }
    if (rows.size() < least_matched_rows) continue;
    std::ranges::sort(rows);
    for (std::size_t at = 0; const Mismatch& each : match_view(cohort, view, pattern, rows)) {
      std::optional<Mismatch>& kept = found[rows[at++]];
      if (!kept) kept = each;
      // The owner may lack one of this row's other views, so a model of fewer may have to say.
      if (!kept->owner) kept->owner = each.owner;
    }
  }
  return found;
}

// The log odds that a given view of a sample is wrong. Each is as likely as any other to be.
double fit_prior(std::span<const Mismatches> views) {
  std::vector<double> of_any_view;
  for (std::size_t row = 0; row < views.front().size(); ++row) {
    double odds = 0, seen = 0;
    for (const Mismatches& view : views) {
      if (!view[row]) continue;
      odds += std::exp(view[row]->log_odds);
      ++seen;
    }
    if (seen > 0) of_any_view.push_back(std::log(odds / seen));
  }
  return logit(fit_prevalence(of_any_view)) - std::log(std::ranges::count_if(views, is_tested));
}

// The share of the planted swaps whose log odds pass `bar`.
double detection_rate(const Mismatches& view, double bar) {
  double found = 0, all = 0;
  for (const std::optional<Mismatch>& row : view) {
    if (!row) continue;
    ++all;
    found += row->planted > bar ? 1 : 0;
  }
  return found / all;
}

}  // namespace

void check_mismatches(const ProjectedCohort& cohort, Audit& audit) {
  const std::size_t count = cohort.components.size();
  if (count == 1) {
    audit.unchecked.emplace_back("Mix-ups: it takes a second view to see one.");
    return;
  }
  std::vector<Mismatches> views(count);
  cohort.for_each_view("matching the views",
                       [&](std::size_t v) { views[v] = test_view(cohort, v); });
  const double prior = fit_prior(views);
  for (std::size_t v = 0; v < count; ++v) {
    if (!is_tested(views[v])) {
      audit.unchecked.push_back(
          fmt::format("Mix-ups in '{}': fewer than {} samples have it and the same other views.",
                      cohort.name(v), least_matched_rows));
      continue;
    }
    // With two views, a swap makes both suspect, and their odds add up.
    audit.views[v].detection_rate =
        detection_rate(views[v], -prior - (count == 2 ? std::log(2) : 0));
    if (audit.views[v].detection_rate < least_detection_rate) {
      audit.unchecked.push_back(fmt::format(
          "Mix-ups in '{}': it shares too little with the other views to tell samples apart.",
          cohort.name(v)));
    }
  }
  for (std::size_t row = 0; row < cohort.rows(); ++row) {
    const auto log_odds = [&](std::size_t v) {
      return views[v][row] ? prior + views[v][row]->log_odds : -HUGE_VAL;
    };
    double odds = 0;
    for (std::size_t v = 0; v < count; ++v) odds += std::exp(std::min(log_odds(v), 30.0));
    const std::size_t worst = std::ranges::max(row_range(0, count), {}, log_odds);
    SampleAudit& sample = audit.samples[row];
    sample.mismatch = odds / (1 + odds);
    if (audit.views[worst].detection_rate < least_detection_rate)
      sample.mismatch = std::min(sample.mismatch, 0.5);
    if (sample.mismatch <= 0.5) continue;
    sample.mismatch_view = cohort.name(worst);
    sample.belongs_to = views[worst][row]->owner;
  }
}

}  // namespace manyview::auditing
