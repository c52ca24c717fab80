#include <algorithm>
#include <map>

#include "audit/cohort.hpp"
#include "base/messages.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/points.hpp"

namespace manyview::auditing {
namespace {

using dataset::EncodedLabels;

// Any B groups explain (B − 1) / (n − 1) of a variance by chance.
double beyond_chance(double share, std::size_t groups, std::size_t rows) {
  if (rows <= groups) return 0;
  const double chance = static_cast<double>(groups - 1) / static_cast<double>(rows - 1);
  return std::max((share - chance) / (1 - chance), 0.0);
}

std::optional<double> batch_variance(const Components& view, std::span<const int> batches) {
  std::map<int, Rows> by_batch;
  Rows rows;
  for (const std::size_t row : view.rows) {
    if (!view.is_sound(row) || batches[row] == EncodedLabels::none) continue;
    by_batch[batches[row]].push_back(row);
    rows.push_back(row);
  }
  if (by_batch.size() < 2) return std::nullopt;
  const linalg::Spread all = linalg::spread_of(view.points, rows);
  double between = 0;
  for (const auto& [batch, own] : by_batch) {
    std::vector<float> shift = linalg::spread_of(view.points, own).mean;
    kernels::add_scaled(shift, -1, all.mean);
    between += kernels::dot(shift, shift) * static_cast<double>(own.size()) /
               static_cast<double>(rows.size());
  }
  return view.kept_variance *
         beyond_chance(between / (all.total_variance + 1e-12), by_batch.size(), rows.size());
}

// Goodman and Kruskal's τ: the share of the labels' variance that `causes` explain. It is 0 unless
// a χ² test finds it beyond doubt.
double explained_share(const EncodedLabels& labels, std::span<const int> causes) {
  std::map<int, std::map<int, double>> by_cause;
  std::map<int, double> totals;
  std::size_t rows = 0;
  for (std::size_t row = 0; row < causes.size(); ++row) {
    if (causes[row] == EncodedLabels::none || labels.codes[row] == EncodedLabels::none) continue;
    ++by_cause[causes[row]][labels.codes[row]];
    ++totals[labels.codes[row]];
    ++rows;
  }
  if (by_cause.size() < 2 || totals.size() < 2) return 0;
  const auto impurity = [](const std::map<int, double>& counts) {
    double sum = 0, squares = 0;
    for (const auto& [label, count] : counts) {
      sum += count;
      squares += count * count;
    }
    return sum - squares / sum;
  };
  double left = 0;
  for (const auto& [cause, counts] : by_cause) left += impurity(counts);
  const double share = 1 - left / impurity(totals);
  const auto freedom = static_cast<double>((by_cause.size() - 1) * (totals.size() - 1));
  const double chi_squared = share * static_cast<double>((rows - 1) * (totals.size() - 1));
  return chi_squared > freedom + 4 * std::sqrt(2 * freedom) + 2
             ? beyond_chance(share, by_cause.size(), rows)
             : 0;
}

}  // namespace

void check_confounding(const ProjectedCohort& cohort, Audit& audit) {
  const EncodedLabels labels = dataset::encode_labels(cohort.info.labels);
  const std::vector<int> batches = dataset::encode_labels(cohort.info.batches).codes;
  for (std::size_t v = 0; v < audit.views.size(); ++v) {
    if (!batches.empty())
      audit.views[v].batch_variance = batch_variance(cohort.components[v], batches);
    if (const double share = audit.views[v].batch_variance.value_or(0); share > 0.1) {
      audit.findings.push_back(
          {"batch", fmt::format("The batches explain {:.0f}% of the variance of '{}'. Give them to "
                                "'cluster' as batches, and to 'evaluate' as groups.",
                                100 * share, cohort.name(v))});
    }
    if (labels.codes.empty()) continue;
    const std::vector<std::uint8_t>& present = cohort.data.tables[v].present;
    if (const double share =
            explained_share(labels, std::vector<int>(present.begin(), present.end()));
        share > 0.1) {
      audit.findings.push_back(
          {"absence",
           fmt::format(
               "Whether a sample has '{}' explains {:.0f}% of its label. A model can learn that in "
               "place of the values, and fail where the view is collected otherwise.",
               cohort.name(v), 100 * share)});
    }
  }
  if (labels.codes.empty() || batches.empty()) return;
  const double share = explained_share(labels, batches);
  if (share <= 0.2) return;
  audit.findings.push_back(
      {"confounding",
       fmt::format("The batch explains {:.0f}% of the label. {}", 100 * share,
                   share > 0.8
                       ? "No evaluation can part the two: measure several classes in one batch."
                       : "A model can learn the batch in place of the class, so give the batches "
                         "to 'evaluate' as groups.")});
}

}  // namespace manyview::auditing
