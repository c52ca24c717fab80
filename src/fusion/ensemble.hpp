#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "cmib/model.hpp"
#include "dataset/panel.hpp"
#include "dataset/schema.hpp"
#include "experts/expert.hpp"
#include "fusion/drift_detector.hpp"
#include "fusion/intake.hpp"
#include "fusion/outvoter.hpp"
#include "fusion/pooling.hpp"

namespace manyview::fusion {

/// The part of a model that is the same for every outcome: its experts, and whom to trust.
struct Ensemble {
  dataset::Schema schema;
  std::vector<experts::Expert> experts{};
  std::vector<DriftDetector> detectors{};  ///< One for each view, or none.
  /// Learnt from unlabelled rows too. Its Z is one more table, after the views.
  std::optional<cmib::Model> embedder{};
  float least_trust = 0.05F;  ///< A row in which no view reaches it has no trusted view.
  Outvoter outvoter{};
  /// Those that no expert reads. A healthy one does not make up for a broken view that matters.
  Rows ignored_views{};
  Compensation compensation{};
  dataset::Panel panel{};         ///< Where the columns of `schema` come from.
  std::vector<Intake> intakes{};  ///< One for each view, or none.

  /// New rows as the experts expect them.
  [[nodiscard]] dataset::CheckedTables match(const Views& views, const Run& run) const;

  /// Gives the `intakes` the ranges of the columns that experts read, where a view is dense.
  void fit_ranges(const dataset::TrainingData& data);

  [[nodiscard]] bool ignores(std::size_t view) const {
    return std::ranges::binary_search(ignored_views, view);
  }

  [[nodiscard]] bool reads_embedding(const experts::Expert& expert) const {
    return expert.inputs().front().table == schema.size();
  }

  [[nodiscard]] static Ensemble load(const store::Reader& in, std::size_t outputs);
};

void save(const Ensemble& ensemble, const store::Writer& out);

}  // namespace manyview::fusion
