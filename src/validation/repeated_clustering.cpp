#include <algorithm>
#include <array>
#include <utility>

#include "attribution/cluster_markers.hpp"
#include "base/messages.hpp"
#include "cluster/train.hpp"
#include "cmib/encoder.hpp"
#include "linalg/kmeans.hpp"
#include "metrics/cluster_metrics.hpp"
#include "metrics/scorecard.hpp"
#include "validation/damage.hpp"
#include "validation/illustrations.hpp"
#include "validation/inputs.hpp"
#include "validation/resampled_clustering.hpp"

namespace manyview::validation {
namespace {

using cluster::Partition;

constexpr std::array representation_names{"z", "h", "s"};

constexpr std::size_t most_clusters_with_markers = 20;
constexpr std::size_t markers_shown = 40;

// What one run made of the rows.
struct Clustering {
  cluster::Model clusterer;
  std::optional<cluster::Evidence> evidence;
  Partition overall;
  std::vector<float> confidence;
  std::vector<Partition> by_representation{};
  std::vector<Partition> by_view{};
};

Clustering cluster_once(const Views& views, const SampleInfo& samples,
                        const ClustererOptions& options, cluster::ScoreCounts score,
                        const Run& run) {
  const Run quiet = without_messages(run);
  cluster::Trained trained = cluster::train(views, options, run, samples, score);
  Clustering result{std::move(trained.model), trained.evidence,
                    std::move(trained.assignment.clusters),
                    std::move(trained.assignment.confidence)};
  const auto encoded = [&](cmib::Representation which) {
    return cmib::encode(result.clusterer.embedder, which, trained.inputs, quiet);
  };
  for (const Buffer& points : {encoded(cmib::Representation::bottleneck), trained.shared,
                               encoded(cmib::Representation::specific)}) {
    result.by_representation.push_back(
        linalg::kmeans(points, result.clusterer.clusters(), Random(options.embedder.seed), quiet)
            .clusters);
  }
  for (std::size_t view = 0; view < views.size(); ++view) {
    result.by_view.push_back(
        result.clusterer.assign(keep_views(views, view, view + 1), samples, quiet).clusters);
  }
  return result;
}

metrics::Metric adjusted_rand(std::string_view name, const Partition& one, const Partition& other) {
  const metrics::Metrics metrics = metrics::cluster_metrics(one, other);
  metrics::Metric metric = *std::ranges::find(metrics, "adjusted_rand", &metrics::Metric::name);
  metric.name = name;
  return metric;
}

// Scores the partition that `pick` takes from each run. A lone view is also held against them all.
template <class Pick>
Scorecard score(std::string name, std::span<const Clustering> runs, const Partition& classes,
                const Pick& pick, bool lone_view = false) {
  std::vector<metrics::Metrics> results;
  for (const Clustering& run : runs) {
    metrics::Metrics& metrics = results.emplace_back();
    if (!classes.empty()) metrics = metrics::cluster_metrics(classes, pick(run));
    metrics::Mean stability;
    for (const Clustering& other : runs) {
      if (&other == &run) continue;
      if (const auto same = adjusted_rand({}, pick(run), pick(other)).value) stability.add(*same);
    }
    metrics.push_back(stability.as("stability", "there are not two runs with clusters to compare"));
    if (lone_view) metrics.push_back(adjusted_rand("agreement", pick(run), run.overall));
  }
  const Partition& first = pick(runs.front());
  const std::size_t rows = first.size() - std::ranges::count(first, Clusterer::unassigned);
  return metrics::average_runs(std::move(name), rows, results);
}

dataset::EncodedLabels as_groups(const Clustering& run) {
  dataset::EncodedLabels groups{{}, run.overall};
  for (std::size_t cluster = 0; cluster < run.clusterer.clusters(); ++cluster) {
    groups.names.push_back(fmt::format("Cluster {}", cluster));
  }
  return groups;
}

void add_resamples(ClustererEvaluation& evaluation, const Clustering& first,
                   std::span<const Resample> resamples) {
  std::vector<metrics::Metrics> results;
  for (const Resample& resample : resamples) results.push_back({resample.stability});
  evaluation.overall.scores.push_back(metrics::average_runs("", 0, results).scores.front());
  const dataset::EncodedLabels clusters = as_groups(first);
  const std::vector<std::size_t> sizes = clusters.counts();
  std::vector<metrics::Mean> confidence(sizes.size());
  for (std::size_t row = 0; const int cluster : first.overall)
    confidence[cluster].add(first.confidence[row++]);
  for (std::size_t c = 0; c < sizes.size(); ++c) {
    for (std::size_t i = 0; i < resamples.size(); ++i) results[i] = {resamples[i].recovery.at(c)};
    const double share = static_cast<double>(sizes[c]) / static_cast<double>(first.overall.size());
    evaluation.per_cluster.push_back({clusters.names[c],
                                      sizes[c],
                                      {{"share", share},
                                       {"confidence", confidence[c].value()},
                                       metrics::average_runs("", 0, results).scores.front()}});
  }
}

void add_view_figures(Scorecard& card, const EmbeddedView& view) {
  if (view.weight) card.scores.push_back({"weight", view.weight});
  card.scores.push_back({"shared_variance", view.shared_variance});
  card.scores.push_back({"own_variance", view.own_variance});
}

void illustrate(Illustrations& out, const Clustering& first, const Views& views,
                const SampleInfo& samples, const dataset::EncodedLabels& classes, const Run& run) {
  const cmib::Model& embedder = first.clusterer.embedder;
  out.curves = embedder.curves;
  out.count_scores = first.clusterer.count_scores;
  out.cluster_map = make_map(embedder, views, run, samples).coloured_by(as_groups(first));
  if (!classes.codes.empty()) out.map = out.cluster_map.coloured_by(classes);
  const std::size_t shown = std::min(first.clusterer.clusters(), most_clusters_with_markers);
  out.markers = attribution::cluster_levels(first.clusterer, views, samples, first.overall, shown,
                                            std::min<std::size_t>(markers_shown / shown, 5), run);
}

}  // namespace

ClustererEvaluation repeat_clustering(const Cohort& cohort, ClustererOptions model,
                                      const EvaluationOptions& options, const Run& run,
                                      Illustrations& illustrations) {
  Trainings trainings(run, "clustering repeatedly", cohort.warnings());
  const dataset::TrainingData data = check_call(cohort.measurements(), options, trainings);
  const Views views = dataset::select_rows(cohort.measurements(), data.rows);
  const SampleInfo samples = cohort.info().select_rows(data.rows);
  const Labels& labels = samples.labels;
  const dataset::EncodedLabels classes = dataset::encode_labels(labels);
  if (!labels.empty()) dataset::require_classes(classes);
  if (!labels.empty() && !model.clusters) model.clusters = classes.names.size();
  if (model.clusters && (*model.clusters < 2 || *model.clusters > data.rows.size())) {
    refuse("{} clusters cannot be judged on {} samples; ask for 2 to {}", *model.clusters,
           data.rows.size(), data.rows.size());
  }

  ClustererEvaluation evaluation;
  std::vector<Clustering> runs;
  std::vector<Resample> resamples;
  for (std::size_t index = 0; index < options.repeats; ++index, ++model.embedder.seed) {
    const auto score = index == 0 && options.charts ? cluster::ScoreCounts::always
                                                    : cluster::ScoreCounts::to_choose;
    runs.push_back(
        cluster_once(views, samples, model, score, trainings.run(2 * index, 2 * options.repeats)));
    resamples.push_back(
        cluster_resample(views, samples, model, runs.front().overall,
                         without_messages(trainings.run(2 * index + 1, 2 * options.repeats))));
    evaluation.clusters.push_back(runs.back().clusterer.clusters());
  }
  evaluation.overall =
      score("overall", runs, classes.codes, [](const Clustering& each) { return each.overall; });
  for (std::size_t at = 0; at < representation_names.size(); ++at) {
    const auto pick = [&](const Clustering& each) { return each.by_representation[at]; };
    evaluation.representations.push_back(
        score(representation_names[at], runs, classes.codes, pick));
  }
  for (std::size_t view = 0; view < views.size(); ++view) {
    const auto pick = [&](const Clustering& each) { return each.by_view[view]; };
    evaluation.views.push_back(score(data.schema[view].name, runs, classes.codes, pick, true));
    add_view_figures(evaluation.views.back(), runs.front().clusterer.embedder.summary[view]);
  }
  add_resamples(evaluation, runs.front(), resamples);
  if (const auto evidence = runs.front().evidence)
    evaluation.single_cloud = evidence == cluster::Evidence::single_cloud;
  evaluation.warnings = trainings.warnings();
  if (options.charts) {
    illustrate(illustrations, runs.front(), views, samples, classes, without_messages(run));
  }
  return evaluation;
}

}  // namespace manyview::validation
