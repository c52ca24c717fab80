#include <algorithm>

#include "base/messages.hpp"
#include "report/findings.hpp"
#include "report/tables.hpp"

namespace manyview::report {
namespace {

Finding on_groups(bool single_cloud) {
  return {"Are there groups at all?",
          single_cloud
              ? "No: the samples look like a single cloud. They group no more tightly "
                "than Gaussian noise of the same shape."
              : "The samples group more tightly than Gaussian noise of the same shape "
                "would. A gradient or a long tail can do that too, so look at the report's map."};
}

Finding on_resampling(const ClustererEvaluation& evaluation) {
  const std::string question = "Do they depend on which samples came in?";
  const Score& stability = evaluation.overall["resampling_stability"];
  if (!stability.value) return {question, fmt::format("Unknown: {}.", stability.why_undefined)};
  const auto stable = std::ranges::count_if(evaluation.per_cluster, [](const Scorecard& cluster) {
    return cluster["recovery"].value > 0.75;
  });
  return {question, fmt::format("Learnt anew from four fifths of the samples, the clusters agree "
                                "to {:.2f}, and {} of {} come back nearly whole.",
                                *stability.value, stable, evaluation.per_cluster.size())};
}

Finding on_stability(const ClustererEvaluation& evaluation) {
  const std::string question = "Are the clusters stable?";
  const Score& stability = evaluation.overall["stability"];
  if (!stability.value) return {question, fmt::format("Unknown: {}.", stability.why_undefined)};
  const std::string_view verdict = *stability.value >= 0.8   ? "Yes"
                                   : *stability.value >= 0.5 ? "In part"
                                                             : "No";
  return {question,
          fmt::format("{}: runs from different seeds agree to {:.2f}, where 1 is fully and 0 "
                      "is chance. That alone does not make the clusters real.",
                      verdict, *stability.value)};
}

}  // namespace

std::vector<Finding> findings(const ClustererEvaluation& evaluation) {
  std::vector<Finding> found;
  if (evaluation.single_cloud) found.push_back(on_groups(*evaluation.single_cloud));
  found.insert(found.end(), {on_stability(evaluation), on_resampling(evaluation)});
  const std::vector<Score>& scores = evaluation.overall.scores;
  if (const auto accuracy = std::ranges::find(scores, "accuracy", &Score::name);
      accuracy != scores.end() && accuracy->value) {
    found.push_back({"Do they match the labels?",
                     fmt::format("{} of the samples fall in the cluster that is paired with their "
                                 "class. No label was used to make the clusters.",
                                 percent(*accuracy->value))});
  }
  if (const auto views = ranked(evaluation.views, "agreement"); views.size() > 1) {
    found.push_back({"Which view matters?",
                     fmt::format("Alone, '{}' comes closest to the clusters of all views together "
                                 "({:.2f}), and '{}' is furthest ({:.2f}).",
                                 views.back().name, *views.back()["agreement"].value,
                                 views.front().name, *views.front()["agreement"].value)});
  }
  return found;
}

std::string protocol(const ClustererEvaluation& evaluation) {
  const auto [fewest, most] = std::ranges::minmax(evaluation.clusters);
  return fmt::format("{} samples, {}; {}{}, {}", evaluation.overall.rows,
                     count_of(evaluation.views.size(), "view"),
                     fewest < most ? fmt::format("{} to ", fewest) : "", count_of(most, "cluster"),
                     count_of(evaluation.clusters.size(), "run"));
}

}  // namespace manyview::report
