#pragma once

#include <optional>
#include <string>
#include <vector>

#include "manyview/clusterer.hpp"
#include "manyview/report.hpp"

namespace manyview {

/// One trait against one factor, or against the clusters.
struct TraitTest {
  std::string name{};
  std::string factor{};  ///< Empty for clusters.
  std::size_t n = 0;
  /// A correlation of ranks. It is signed where both sides have an order, and else from 0 to 1.
  double effect = 0;
  double q_value = 1;  ///< Corrected for the number of tests.
};

struct Exploration {
  std::vector<TraitTest> covariates{};
  Report report{};
};

struct ExploreOptions {
  bool charts = false;  ///< Whether the report gets its `cards`, which take some time.
  /// Of the cohort's rows, if they are known. By default a clusterer assigns them.
  std::vector<int> clusters{};
};

/// Sets a model's factors or clusters against the cohort's covariates, and against its labels or
/// its survival.
[[nodiscard]] Exploration explore(const Model& model, const Cohort& cohort,
                                  const ExploreOptions& options = {}, const Run& run = {});

/// An object with the list `covariates`.
[[nodiscard]] std::string to_json(const Exploration& exploration);

}  // namespace manyview
