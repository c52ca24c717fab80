#pragma once

#include <cmath>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "dataset/labels.hpp"
#include "features/projection.hpp"
#include "manyview/audit.hpp"

namespace manyview::auditing {

/// One view, as every check reads it.
struct Components : features::Projected {
  Rows rows;  ///< Those that have it.
  float kept_variance = 1;
};

/// What is audited: the views with their principal components, and what is known of the samples.
struct ProjectedCohort {
  ProjectedCohort(const Views& views, const SampleInfo& known, const AuditOptions& options,
                  const Run& how);

  [[nodiscard]] std::size_t rows() const { return data.tables.front().present.size(); }
  [[nodiscard]] const std::string& name(std::size_t view) const { return data.schema[view].name; }
  [[nodiscard]] bool are_related(std::size_t one, std::size_t other) const {
    return one == other || (!groups.empty() && groups[one] != dataset::EncodedLabels::none &&
                            groups[one] == groups[other]);
  }
  /// "'p17'", or "number 3".
  [[nodiscard]] std::string sample(std::size_t row) const;
  /// In parallel, as one stage of the progress.
  void for_each_view(const char* stage, const std::function<void(std::size_t view)>& work) const;

  const SampleInfo& info;
  const Run& run;
  dataset::TrainingData data;
  std::vector<Components> components;
  std::vector<int> groups;
  std::uint64_t seed;
};

/// The share of the samples that have some fault, given each one's log odds for it at an even
/// prior. It leans towards few, so that a clean cohort raises few alarms.
[[nodiscard]] double fit_prevalence(std::span<const double> log_odds);

[[nodiscard]] inline double logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }
[[nodiscard]] inline double logit(double share) { return std::log(share / (1 - share)); }

// Each check writes its own part of the result.
void check_order(const ProjectedCohort& cohort, Audit& audit);
void check_confounding(const ProjectedCohort& cohort, Audit& audit);
void check_mismatches(const ProjectedCohort& cohort, Audit& audit);
void check_neighbours(const ProjectedCohort& cohort, Audit& audit);
/// After the mismatches, which can explain a label that does not fit.
void check_labels(const Views& views, const ProjectedCohort& cohort, Audit& audit);

}  // namespace manyview::auditing
