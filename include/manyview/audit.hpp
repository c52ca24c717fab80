#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "manyview/cohort.hpp"
#include "manyview/report.hpp"
#include "manyview/result.hpp"

namespace manyview {

struct AuditOptions {
  std::uint64_t seed = 0;
};

/// A score runs from 0 to 1, and flags the sample when it is above a half.
struct SampleAudit {
  double mismatch = 0;          ///< The probability that one of its views is another sample's.
  std::string mismatch_view{};  ///< That view, when flagged.
  std::optional<std::size_t> belongs_to{};  ///< The row that it fits, when one stands out.
  double outlier = 0;
  std::string outlier_view{};  ///< When flagged.
  std::optional<std::size_t> duplicate_of{};
  std::optional<double> label_doubt{};  ///< The probability that its label is wrong.
  std::string likely_label{};           ///< What models that never saw it say.
};

struct ViewAudit {
  std::string name{};
  std::size_t rows = 0;
  std::optional<double> detection_rate{};  ///< The share of planted swaps that would be flagged.
  std::optional<double> batch_variance{};  ///< The share of its variance that the batches explain.
};

/// How many samples have exactly these views.
struct Overlap {
  std::vector<std::string> views{};
  std::size_t rows = 0;
};

struct AuditFinding {
  /// "order", "confounding", "absence", "mismatch", "duplicate", "label", "outlier" or "batch".
  std::string kind{};
  std::string text{};
};

struct Audit {
  std::vector<SampleAudit> samples{};
  std::vector<ViewAudit> views{};
  std::vector<Overlap> overlap{};        ///< The commonest first.
  std::vector<AuditFinding> findings{};  ///< What to check first comes first.
  std::vector<std::string> unchecked{};  ///< What these data could not show, and why.
};

/// Looks for mixed-up samples, wrong labels, outliers, duplicates and confounded batches. The rows
/// of one group are neither duplicates nor mix-ups.
[[nodiscard]] Audit audit(const Cohort& cohort, const AuditOptions& options = {},
                          const Run& run = {});

/// The `samples`, as `manyview audit -o` writes them. `cohort` is the one that was audited.
[[nodiscard]] Result to_result(const Audit& audit, const Cohort& cohort);
/// All the rest, as `manyview audit` prints it.
[[nodiscard]] std::string to_json(const Audit& audit);
[[nodiscard]] std::string to_text(const Audit& audit);
[[nodiscard]] Report report_of(const Audit& audit, const Cohort& cohort);

}  // namespace manyview
