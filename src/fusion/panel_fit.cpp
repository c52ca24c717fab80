#include "fusion/panel_fit.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/messages.hpp"
#include "base/thread_pool.hpp"
#include "base/without_messages.hpp"
#include "dataset/columns.hpp"
#include "features/marker_choice.hpp"
#include "kernels/elementwise.hpp"

namespace manyview::fusion {
namespace {

using experts::Problem;
using features::MarkerChoice;
using Markers = std::vector<MarkerChoice::Marker>;

constexpr std::size_t most_rows = 4000;  // that choose the columns
constexpr std::size_t resamples = 50;
constexpr std::size_t panel_folds = 4;
constexpr double least_panel_gain = 2.7;  // in log-likelihood: z² / 2, for a one-sided test at 1%

MarkerChoice choice_on(const Problem& problem, const Rows& rows, std::size_t size) {
  return {problem.data, problem.sample(rows, most_rows, Random(problem.seed)).rows,
          problem.outcome(), size};
}

dataset::Panel panel_of(const dataset::Schema& schema, Markers markers) {
  if (markers.empty()) refuse("no column varies among the labelled samples, so there is no panel");
  dataset::Panel panel;
  for (const ViewSchema& view : schema) panel.sources.push_back({view.name, view.width});
  std::ranges::sort(markers);
  for (const auto [view, column] : markers) panel.sources[view].columns.push_back(column);
  return panel;
}

std::vector<PanelMarker> with_frequencies(const Problem& problem, const MarkerChoice& choice,
                                          const Markers& markers, const Run& run) {
  std::vector<Markers> others(resamples);
  Monitor monitor(run, "choosing the panel", resamples);
  ThreadPool(thread_count(run), &monitor).run(resamples, [&](std::size_t i, std::size_t) {
    others[i] = choice.choose_from_half(Random(problem.seed).fork(i));
    monitor.advance(1);
  });
  std::map<MarkerChoice::Marker, double> times;
  for (const Markers& other : others) {
    for (const MarkerChoice::Marker& marker : other) ++times[marker];
  }
  std::vector<PanelMarker> named;
  for (const MarkerChoice::Marker& marker : markers) {
    const ViewSchema& view = problem.data.schema[marker.view];
    named.push_back(
        {view.name, dataset::column_name(view.columns, marker.column), times[marker] / resamples});
  }
  return named;
}

// None when the rows are of one group, which their own folds then have to split.
Labels groups_at(const Problem& problem, const Rows& rows) {
  Labels names;
  for (const int code : items_at<int>(problem.groups, rows))
    names.push_back(code == dataset::EncodedLabels::none ? "" : std::to_string(code));
  return std::set(names.begin(), names.end()).size() > 1 ? names : Labels();
}

}  // namespace

PanelFit::PanelFit(const Problem& problem, const Views& views, std::size_t size, const Opine& opine,
                   const Run& run) {
  const MarkerChoice choice = choice_on(problem, problem.labelled, size);
  const Markers markers = choice.choose();
  panel = panel_of(problem.data.schema, markers);
  markers_ = with_frequencies(problem, choice, markers, run);
  if (markers.size() < size)
    note(run, "only {} columns vary, so the panel has no more", markers.size());

  Buffer all(problem.labelled.size(), problem.outputs());
  for (const auto& [train, test] : problem.folds(panel_folds)) {
    try {
      const Views own =
          panel_of(problem.data.schema, choice_on(problem, train, size).choose()).select(views);
      const Buffer said = opine(own, train, groups_at(problem, train), test, without_messages(run));
      for (std::size_t i = 0; const std::size_t row : test) {
        std::ranges::copy(said.row(i++), all[rows.size()]);
        rows.push_back(row);
        weights.push_back(problem.target->weight(row));
      }
    } catch (const InputError&) {
      continue;  // such as a fold that would learn one class alone
    }
  }
  opinions = Buffer(rows.size(), problem.outputs());
  for (std::size_t i = 0; i < rows.size(); ++i) std::ranges::copy(all.row(i), opinions[i]);
  if (!rows.empty()) soften(*problem.target);
  if (!beats_chance_) {
    warn(run,
         "panels chosen without the held-out samples did not predict them clearly better than "
         "chance, so this one is probably noise; check the labels, or add samples");
  }
}

void PanelFit::soften(const experts::Target& target) {
  std::vector<float> pooled(opinions.cols()), gradient(pooled);
  const auto loss = [&](float factor) {
    double sum = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::ranges::transform(opinions.row(i), pooled.begin(), [&](float x) { return factor * x; });
      sum += weights[i] * target.pool_loss(rows[i], pooled, gradient);
    }
    return sum;
  };
  softening_ = std::ranges::min({1.0F, 0.85F, 0.7F, 0.55F, 0.4F, 0.25F, 0.1F}, {}, loss);
  const double least = loss(softening_);
  beats_chance_ = loss(0) - least >
                  least_panel_gain * target.dispersion(least / static_cast<double>(rows.size()));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (float& opinion : opinions.row(i)) opinion *= softening_;
  }
  score_ = target.score(rows, weights, opinions);
}

void PanelFit::correct(Ensemble& ensemble, ClassifierSummary& summary) const {
  ensemble.panel = panel;
  for (experts::Expert& expert : ensemble.experts) expert.weight *= softening_;
  for (SourceSummary& source : summary.sources) source.accuracy.reset();
  summary.accuracy = score_;
  summary.beats_chance = beats_chance_;
  summary.panel = markers_;
}

}  // namespace manyview::fusion
