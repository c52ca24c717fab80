#include "validation/resampled_clustering.hpp"

#include <algorithm>

#include "cluster/train.hpp"
#include "manyview/error.hpp"
#include "metrics/cluster_metrics.hpp"

namespace manyview::validation {
namespace {

constexpr std::string_view too_few = "a resample has too few rows to cluster";

metrics::Metric best_jaccard(std::span<const int> before, std::span<const int> after, int cluster) {
  std::vector<double> shared(cluster::part_count(after));
  std::vector<double> others(shared.size());
  for (std::size_t i = 0; i < before.size(); ++i)
    ++(before[i] == cluster ? shared : others)[after[i]];
  const auto size = static_cast<double>(std::ranges::count(before, cluster));
  if (size == 0) return {"recovery", {}, "no resample has a row of the cluster"};
  double best = 0;
  for (std::size_t c = 0; c < shared.size(); ++c)
    best = std::max(best, shared[c] / (size + others[c]));
  return {"recovery", best};
}

}  // namespace

Resample cluster_resample(const Views& views, const SampleInfo& samples,
                          const ClustererOptions& options, const std::vector<int>& clusters,
                          const Run& run) {
  Resample resample{{"resampling_stability", {}, too_few},
                    {cluster::part_count(clusters), {"recovery", {}, too_few}}};
  if (resample.recovery.size() < 2) {
    resample.stability.why_undefined = resample.recovery[0].why_undefined =
        "there is only one cluster";
    return resample;
  }
  const Rows rows = sample_rows(row_range(0, clusters.size()), clusters.size() * 4 / 5,
                                Random(options.embedder.seed));
  std::vector<int> before, after;
  try {
    after =
        cluster::train(dataset::select_rows(views, rows), options, run, samples.select_rows(rows))
            .assignment.clusters;
  } catch (const InputError&) {  // all rows were accepted, so these are too few
    return resample;
  }
  for (const std::size_t row : rows) before.push_back(clusters[row]);
  resample.stability.value = metrics::adjusted_rand(before, after);
  resample.stability.why_undefined = {};
  for (int cluster = 0; metrics::Metric & recovery : resample.recovery)
    recovery = best_jaccard(before, after, cluster++);
  return resample;
}

}  // namespace manyview::validation
