#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "manyview/classifier.hpp"
#include "manyview/clusterer.hpp"
#include "manyview/outcomes.hpp"
#include "manyview/report.hpp"

namespace manyview {

struct ExplainOptions {
  std::size_t top = 20;              ///< How many columns to list. 0 lists all.
  std::optional<std::size_t> row{};  ///< Explains this row alone.
  /// With outcomes, lists only the columns that pass this false discovery rate. 1 lists all.
  double fdr = 0.1;
};

struct ViewContribution {
  std::string view{};
  double contribution = 0;  ///< The sum over all of its columns, listed or not.
};

struct ColumnContribution {
  std::string view{};
  std::string column{};  ///< Its number from 1 when it has no name.
  /// How far it moves the log-odds towards the rows' class, on average. Negative is against.
  double contribution = 0;
  /// How far the rows lie above the training mean, in standard deviations. Empty over all classes,
  /// and where that has no meaning, as in a categorical column.
  std::optional<double> z_score{};
  /// In an evaluation: the share of the folds, each with its own model, that have it on top too.
  std::optional<double> stability{};

  // With outcomes: the column's own association with them, given the covariates.
  std::size_t n = 0;  ///< The samples that have both.
  /// A log odds ratio, a slope or a log hazard ratio, for each standard deviation or for `level`.
  std::optional<double> effect{};
  std::optional<double> q_value{};  ///< The least false discovery rate at which it is listed.
  std::string level{};              ///< Of a category, against its other levels.
  std::string effect_on{};          ///< The class whose odds are meant, against the other classes.
  std::optional<double> standard_error{};  ///< Of the `effect`.
  /// As VIEW=COLUMN, for one that passes only by its product with that column, or with itself.
  std::string together_with{};
};

/// What drives the answer for some rows.
struct Drivers {
  std::string label{};  ///< The rows' class. Empty over all classes.
  std::size_t rows = 0;
  std::vector<ViewContribution> views{};      ///< In the model's order, and then any "embedding".
  std::vector<ColumnContribution> columns{};  ///< Largest in size first.
};

struct Explanation {
  Drivers overall{};               ///< The mean of `classes`, each counting alike.
  std::vector<Drivers> classes{};  ///< Those that have rows, in the model's order.
  std::string effect_name{};       ///< Such as "Log odds ratio". Empty when nothing was tested.
};

/// Of a supervised model: integrated gradients from the average training sample to each row. A row
/// is explained towards its label, or towards its predicted class when it has none. A measurement
/// or a risk has no labels: its classes are "high" and "low", the rows predicted above the
/// average and below, and a contribution is in its own units. Where the cohort has outcomes, each
/// column is also tested against them.
///
/// Of a clusterer: the columns in which each cluster's rows stand out from the average sample. A
/// cluster's number is its `label`, and a contribution is half the squared z-score, less chance.
[[nodiscard]] Explanation explain(const Model& model, const Cohort& cohort,
                                  const ExplainOptions& options = {}, const Run& run = {});
[[nodiscard]] inline Explanation explain(const Classifier& model, const Views& views,
                                         const Labels& labels, const ExplainOptions& options = {},
                                         const Run& run = {}) {
  return explain(model, {views, {.labels = labels}}, options, run);
}

/// The table that `manyview explain` writes. A line without a column is a whole view, and one
/// without a class is over all classes.
[[nodiscard]] Result to_result(const Explanation& explanation);
[[nodiscard]] std::string to_json(const Explanation& explanation);
[[nodiscard]] Report report_of(const Explanation& explanation);

}  // namespace manyview
