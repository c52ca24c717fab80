#include "cluster/train.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "cluster/count_choice.hpp"
#include "cmib/train.hpp"
#include "dataset/labels.hpp"
#include "linalg/microaggregation.hpp"
#include "linalg/points.hpp"
#include "metrics/cluster_metrics.hpp"

namespace manyview::cluster {
namespace {

constexpr std::size_t most_graph_rows = 20'000;

// About two thirds of a cluster's rows, so that most of a row's neighbours can be its own kind.
// Texts get more: a dozen near-copies of one would otherwise have no neighbours but each other.
std::size_t neighbours_for(const cmib::Model& embedder, std::size_t rows,
                           std::optional<std::size_t> count) {
  const bool sparse = std::ranges::all_of(
      embedder.components, [](const auto& view) { return view.projection.scale().is_sparse(); });
  const auto root = static_cast<std::size_t>(std::sqrt(static_cast<double>(rows)));
  const std::size_t usual =
      std::clamp<std::size_t>(count ? 2 * rows / (3 * *count) : root / 2, 6, sparse ? 20 : 15);
  return std::max<std::size_t>(std::min(usual, count ? rows / *count - 1 : rows / 4), 1);
}

void number_by_size(std::size_t count, Exemplars& exemplars, std::vector<int>& assigned) {
  std::vector<std::size_t> sizes(count);
  Rows first_rows(sizes.size(), assigned.size());
  for (std::size_t row = assigned.size(); row-- > 0;) {
    if (assigned[row] == Clusterer::unassigned) continue;
    ++sizes[assigned[row]];
    first_rows[assigned[row]] = row;
  }
  Rows order = row_range(0, sizes.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t c) {
    return std::pair(assigned.size() - sizes[c], first_rows[c]);
  });
  std::vector<int> numbers(order.size());
  for (int number = 0; const std::size_t cluster : order) numbers[cluster] = number++;
  for (int& cluster : exemplars.clusters) cluster = numbers[cluster];
  for (int& cluster : assigned) {
    if (cluster != Clusterer::unassigned) cluster = numbers[cluster];
  }
}

void find_on_graph(Trained& trained, std::optional<std::size_t> count, ScoreCounts score,
                   Random random, const Run& run) {
  Model& model = trained.model;
  const Rows sound = trained.inputs.sound_rows();
  require_distinct_rows(count.value_or(1), sound.size());
  const Rows rows = sample_rows(sound, std::max(most_graph_rows, 2 * count.value_or(0)), Random(0));
  Spaces spaces = Spaces::fit(model.embedder, sound.size());
  require_memory(
      static_cast<double>(rows.size() * (12 * spaces.width() + 700 * spaces.all().size())),
      "the graph of these samples");
  const Buffer points = spaces.locate(model.embedder, trained.inputs, rows);
  const std::size_t neighbours = neighbours_for(model.embedder, rows.size(), count);
  const NeighbourLists lists =
      NeighbourSearch(spaces, points).find_among_themselves(neighbours, run);
  const MixedGraph mixed = MixedGraph::build(spaces, points, lists, neighbours);
  require_distinct_rows(count.value_or(1), mixed.graph.nodes());

  Communities found{Partition(mixed.graph.nodes())};
  std::vector<Partition> rivals;
  if (!count || score == ScoreCounts::always) {
    CountChoice choice = choose_count(mixed, spaces, random.fork(0), run);
    model.count_scores = std::move(choice.scores);
    if (!count) std::tie(found, rivals) = std::pair(choice.best, choice.rivals);
  }
  if (count > 1) found = with_count(mixed, *count, random.fork(1), run);
  trained.evidence =
      evidence_of_groups(model.embedder, trained.inputs, part_count(found.parts), run);
  if (!count && (trained.evidence == Evidence::single_cloud || model.count_scores.empty())) {
    std::ranges::fill(found.parts, 0);
    model.count_scores.insert(model.count_scores.begin(), {1, 1});
  }
  if (part_count(found.parts) > 1) found = best_of_restarts(mixed, found, random.fork(2), run);

  // The graph's rows keep the clusters that it gave them. Any others are assigned as new rows are.
  const Partition clusters = items_at<int>(found.parts, mixed.node_of_row);
  Exemplars exemplars = Exemplars::average(std::move(spaces), points, clusters, neighbours);
  const std::size_t all = trained.inputs.tables.front().present.size();
  Assignment& out = trained.assignment;
  out = {std::vector(all, Clusterer::unassigned), std::vector<float>(all)};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    out.clusters[rows[i]] = clusters[i];
    out.confidence[rows[i]] = share_in(clusters[i], lists[i], clusters);
  }
  Rows others;
  std::ranges::set_difference(trained.inputs.rows(), rows, std::back_inserter(others));
  exemplars.assign(model.embedder, trained.inputs, others, out, run);
  for (const std::size_t row : trained.inputs.unsound) out.confidence[row] = 0;
  model.count = part_count(clusters);
  number_by_size(model.count, exemplars, out.clusters);
  model.rule = std::move(exemplars);
  for (const Partition& rival : rivals) {
    if (model.count > 1) tell_of_rival(items_at<int>(out.clusters, rows), rival, run);
  }
}

// The centre of a tiny cluster would give its samples away. Such clusters come last.
void forget_small_clusters(Trained& trained, const Run& run) {
  Model& model = trained.model;
  std::vector<std::size_t> sizes(model.count);
  for (const int cluster : trained.assignment.clusters) {
    if (cluster != Clusterer::unassigned) ++sizes[cluster];
  }
  const auto is_small = [](std::size_t size) { return size < linalg::least_averaged; };
  const std::size_t large = std::ranges::find_if(sizes, is_small) - sizes.begin();
  if (large == model.count) return;
  if (auto* centres = std::get_if<Centres>(&model.rule)) {
    centres->points = large > 0 ? linalg::copy_rows(centres->points, row_range(0, large))
                                : Buffer(1, model.embedder.dim());
  }
  note(run,
       "a model keeps nothing of a cluster of fewer than {} samples, and so gives it no new row; "
       "that is {} of these {}",
       linalg::least_averaged, model.count - large, model.count);
}

void warn_of_doubts(const Trained& trained, bool count_given, const SampleInfo& samples,
                    const Run& run) {
  const std::size_t count = trained.model.clusters();
  if (trained.evidence == Evidence::single_cloud && (count > 1 || !count_given)) {
    warn(run, "the samples look like a single cloud, with no more groups than noise has, so {}",
         count > 1 ? fmt::format("these {} clusters are probably arbitrary cuts", count)
                   : "they are all in one cluster; give the number of clusters to cut them anyway");
  }
  if (count == 1) return;
  if (trained.evidence == Evidence::continuum) {
    warn(run, "the samples show no clear gaps, so the clusters may be cuts along a continuum");
  }
  if (trained.model.embedder.batches.size() < 2) return;
  const double agreement = metrics::adjusted_rand(dataset::encode_labels(samples.batches).codes,
                                                  trained.assignment.clusters);
  if (agreement > 0.5) {
    warn(run,
         "the clusters largely repeat the batches (adjusted Rand index {:.2f}): either each batch "
         "holds its own kind of sample, or its effect is more than a shift",
         agreement);
  }
}

}  // namespace

Trained train(const Views& views, const ClustererOptions& options, const Run& run,
              const SampleInfo& samples, ScoreCounts score) {
  const dataset::TrainingData data = cmib::prepare(views);
  if (options.clusters && (*options.clusters == 0 || *options.clusters > data.rows.size())) {
    refuse("{} clusters cannot be made of {} samples; ask for 1 to {}", *options.clusters,
           data.rows.size(), data.rows.size());
  }
  cmib::Trained embedded = cmib::train(data, options.embedder, run, samples);
  cmib::report_inputs(embedded, samples, run);
  Trained trained{
      {std::move(embedded.model), {}, {}}, std::move(embedded.inputs), std::move(embedded.shared)};
  Model& model = trained.model;
  const Random random(options.embedder.seed);
  if (model.embedder.components.empty()) {
    const Buffer z = cmib::encode(model.embedder, cmib::Representation::bottleneck, trained.inputs,
                                  data.rows, run);
    if (!options.clusters || score == ScoreCounts::always)
      model.count_scores = Centres::score_counts(z, random, run);
    const auto best = std::ranges::max_element(model.count_scores, {}, &ClusterCountScore::score);
    const std::size_t chosen = best == model.count_scores.end() ? 1 : best->clusters;
    model.count = options.clusters.value_or(chosen);
    model.rule = Centres::fit(z, model.count, random, run);
    trained.assignment = model.assign(trained.inputs, run);
  } else {
    find_on_graph(trained, options.clusters, score, random, run);
  }
  forget_small_clusters(trained, run);
  warn_of_doubts(trained, options.clusters.has_value(), samples, run);
  return trained;
}

}  // namespace manyview::cluster
