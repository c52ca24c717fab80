#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "manyview/run.hpp"
#include "manyview/view.hpp"

namespace manyview {

/// A kind of outcome that a model can learn.
struct Task {
  std::string_view name{};   ///< Such as "regress".
  std::string_view model{};  ///< The kind of its models, such as "regressor".
  std::string_view score{};  ///< The name of its first score, such as "r_squared".
  bool has_classes = false;  ///< Or else its outcomes are numbers.
  /// The options that not every task takes. "event" stands for `SampleInfo::statuses`.
  std::vector<std::string_view> options{};

  /// For an option that this task does not take: a task that does. Otherwise null.
  [[nodiscard]] const Task* refers(std::string_view option) const;
};

[[nodiscard]] std::vector<const Task*> tasks();
/// Refuses an unknown name.
[[nodiscard]] const Task& task_named(std::string_view name);

/// A trait that is never learnt from: a number, or else a category. The tests of markers are
/// adjusted for it, and factors and clusters are set against it.
struct Covariate {
  std::string name{};
  Labels values{};
};

/// What is known of the samples besides their views. Each list is empty, or has an item for each
/// row. An empty text, or NaN, is unknown.
struct SampleInfo {
  /// "classify", "regress" or "survival". Without one, any labels only serve to judge a result.
  std::string task{};
  Labels labels{};               ///< Classes, or the `values` as text.
  std::vector<double> values{};  ///< Measurements, or how long each sample was followed.
  Labels statuses{};             ///< Whether that time ended in the event, such as "1" or "dead".
  std::string event_value{};     ///< The status of an event, if it is not a usual one.
  /// For classes: how much each row counts. A row of weight 0 counts as unlabelled.
  std::vector<double> weights{};
  /// The site, run or day of each row, whose effect an embedder takes out. The rows of a batch that
  /// it has not seen are aligned together, so their answers depend on each other.
  Labels batches{};
  Labels groups{};  ///< Such as patients. A group never sits on both sides of a fold.
  /// Each row's time, as a number or a date such as 2021-03-31. With it, an evaluation tests a
  /// model only on rows that come after its training rows.
  Labels order{};
  Labels ids{};  ///< To name rows in messages and results.
  /// Whether the rows are for a model that is trained already. They may then be of one class, and
  /// their columns are the model's to judge.
  bool is_new = false;
  std::string status_name{};  ///< The header of the `statuses`, which may say what 1 means.
  std::vector<Covariate> covariates{};

  [[nodiscard]] SampleInfo select_rows(const std::vector<std::size_t>& rows) const;
};

/// The files that a cohort came from, for messages to name.
struct Sources {
  struct OfView {
    std::string file{};
    std::optional<std::string> id_column{};  ///< Its header, or "" for IDs that have none.
    bool is_transposed = false;
    Reading reading{};
  };

  std::vector<OfView> views{};
  std::string labels{};
  std::string statuses{};
};

/// Views, and what else is known of their samples.
class Cohort {
 public:
  /// Runs every check of the data. Refuses lists of the wrong length and outcomes that cannot be
  /// learnt, and warns `run` of doubtful classes and columns, such as one that gives the outcome
  /// away.
  Cohort(Views views, SampleInfo info = {}, const Run& run = {}, Sources sources = {});

  [[nodiscard]] const Views& views() const { return views_; }
  /// What a model learns from: the views, with any column of identifiers missing throughout.
  [[nodiscard]] const Views& measurements() const { return measurements_; }
  /// Those that the checks gave, for a report to repeat.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] const SampleInfo& info() const { return info_; }
  [[nodiscard]] const Sources& sources() const { return sources_; }
  [[nodiscard]] std::size_t size() const { return views_.front().values.rows(); }
  /// A sample's ID, or its row number from 1.
  [[nodiscard]] std::string id(std::size_t row) const {
    return info_.ids.empty() ? std::to_string(row + 1) : info_.ids[row];
  }

 private:
  void check_outcomes(const Run& run);
  void check_columns(const Run& run);

  Views views_;
  SampleInfo info_;
  Sources sources_;
  Views measurements_ = views_;
  std::vector<std::string> warnings_;
};

/// Lines for a person, or one JSON object on one line.
enum class Style { text, json };

/// The samples, each view's share of them, and the outcomes.
[[nodiscard]] std::string describe(const Cohort& cohort, Style style = Style::text);

}  // namespace manyview
