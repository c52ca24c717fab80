#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/figures.hpp"
#include "report/markers.hpp"
#include "report/report.hpp"

namespace manyview::report {
namespace {

constexpr auto cluster_terms = std::to_array<Term>({
    {"accuracy", "Accuracy", "Samples put in the right class"},
    {"stability", "Stability", "Adjusted Rand index between runs; 0 is chance", false},
    {"resampling_stability", "Stability on resamples",
     "The same, when learnt from four fifths of the samples", false},
    {"share", "Share"},
    {"confidence", "Confidence"},
    {"recovery", "Recovery"},
    {"weight", "Weight"},
    {"shared_variance", "Shared"},
    {"own_variance", "Own"},
    {"agreement", "Agreement", {}, false},
    {"nmi", "NMI", "Information that clusters and classes share"},
    {"rand", "Rand", "Pairs rightly kept together or apart"},
    {"adjusted_rand", "Adjusted Rand", "The same, with chance at 0", false},
    {"pairwise_f", "Pairwise F", "Precision and recall over pairs"},
    {"bcubed_f", "B-cubed F", "Precision and recall over samples"},
});

Finding on_groups(bool single_cloud) {
  return {"Are there groups at all?",
          single_cloud
              ? "No: the samples look like a single cloud. They group no more tightly "
                "than Gaussian noise of the same shape."
              : "The samples group more tightly than Gaussian noise of the same shape "
                "would. A gradient or a long tail can do that too, so look at the report's map."};
}

// Runs on the same samples may agree where a resample dissolves a cluster, so both decide.
Finding on_stability(const ClustererEvaluation& evaluation) {
  const std::string question = "Are the clusters stable?";
  const Score &seeds = evaluation.overall["stability"],
              &resamples = evaluation.overall["resampling_stability"];
  if (!resamples.value) return {question, fmt::format("Unknown: {}.", resamples.why_undefined)};
  const std::size_t all = evaluation.per_cluster.size();
  const std::size_t whole = std::ranges::count_if(
      evaluation.per_cluster,
      [](const Scorecard& cluster) { return cluster["recovery"].value > 0.75; });
  const double agreement = seeds.value.value_or(1);
  const std::string_view verdict = whole == all && agreement >= 0.8       ? "Yes"
                                   : 2 * whole >= all && agreement >= 0.5 ? "In part"
                                                                          : "No";
  return {question, fmt::format("{}: learnt anew from four fifths of the samples, {} of {} come "
                                "back nearly whole, and the "
                                "clusters agree to {}, where 1 is fully and 0 is chance.{} Even "
                                "stable clusters need not be real.",
                                verdict, whole, all, text_of(resamples),
                                seeds.value ? fmt::format(" Runs from different seeds agree to {}.",
                                                          text_of(seeds))
                                            : "")};
}

std::vector<Finding> cluster_findings(const ClustererEvaluation& evaluation) {
  std::vector<Finding> found;
  if (evaluation.single_cloud) found.push_back(on_groups(*evaluation.single_cloud));
  found.push_back(on_stability(evaluation));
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
                                 "({}), and '{}' is furthest ({}).",
                                 views.back().name, text_of(views.back()["agreement"]),
                                 views.front().name, text_of(views.front()["agreement"]))});
  }
  return found;
}

std::string cluster_protocol(const ClustererEvaluation& evaluation) {
  const auto [fewest, most] = std::ranges::minmax(evaluation.clusters);
  return fmt::format("{} samples, {}; {}{}, {}", evaluation.overall.rows,
                     count_of(evaluation.views.size(), "view"),
                     fewest < most ? fmt::format("{} to ", fewest) : "", count_of(most, "cluster"),
                     count_of(evaluation.clusters.size(), "run"));
}

Card cluster_heat_map(std::span<const attribution::MarkerLevels> markers, std::size_t clusters) {
  const std::size_t shown = markers.front().z_scores.size();
  std::vector<std::string> names;
  names.reserve(shown);
  for (std::size_t cluster = 0; cluster < shown; ++cluster)
    names.push_back(std::to_string(cluster));
  const std::string which =
      shown < clusters ? fmt::format("each of the {} largest clusters", shown) : "each cluster";
  return heat_map(
      markers, names,
      fmt::format("The columns in which {} lies highest, in standard deviations from the "
                  "average sample. The clusters were made from these same columns, so even "
                  "noise would show some differences.",
                  which),
      Width::full);
}

}  // namespace

void name_scores(ClustererEvaluation& evaluation) {
  for (const std::span<Scorecard> cards :
       {std::span(&evaluation.overall, 1), std::span(evaluation.representations),
        std::span(evaluation.views), std::span(evaluation.per_cluster)})
    charts::name_scores(cards, cluster_terms);
}

Report report_of(const ClustererEvaluation& evaluation, const validation::Illustrations& drawn,
                 bool has_charts) {
  // The other scores against the labels are in the JSON; here they would not fit on the page.
  constexpr std::array<std::string_view, 6> of_views{"accuracy", "stability",       "agreement",
                                                     "weight",   "shared_variance", "own_variance"};
  const Card scores = score_table(evaluation.overall);
  const Card clusters = card_table(
      "Each cluster",
      "Confidence is how firmly its samples belong to it. Recovery is its overlap with the best "
      "match in a resample (Jaccard): above 75% it is stable, and below 50% it has dissolved.",
      "Cluster", evaluation.per_cluster);
  const Card representations = card_table(
      "Each representation",
      "Plain k-means on the embedding (z), on what the views share (h) and on their own codes (s).",
      "Representation", evaluation.representations);
  const Card views = card_table(
      "Which views matter",
      "The clusters that the model gives from each view alone. Agreement is the adjusted Rand "
      "index "
      "with those from all views. Shared is the part of the view's variance that the others "
      "explain, and Own what its own code adds.",
      "View", evaluation.views, of_views);
  Report report{.title = "How far to trust these clusters",
                .protocol = cluster_protocol(evaluation),
                .findings = cluster_findings(evaluation),
                .warnings = evaluation.warnings,
                .tables = {scores, clusters, representations, views}};
  for (const std::string_view name : {"stability", "resampling_stability", "accuracy"}) {
    for (const Score& score : evaluation.overall.scores) {
      if (score.name == name) report.headline.push_back({score.title, text_of(score)});
    }
  }
  if (!has_charts) return report;
  const bool labelled = !drawn.map.points.empty();
  const std::size_t count = evaluation.per_cluster.size();
  std::vector<Card>& cards = report.cards = {map_figure(drawn.cluster_map, "Map of the clusters")};
  if (labelled) cards.push_back(map_figure(drawn.map, "The same map, by label"));
  if (!drawn.count_scores.empty()) cards.push_back(count_figure(drawn.count_scores, count));
  cards.push_back(clusters);
  if (!drawn.markers.empty()) cards.push_back(cluster_heat_map(drawn.markers, count));
  cards.insert(cards.end(), {views, representations, scores, training_figure(drawn.curves)});
  return report;
}

}  // namespace manyview::report
