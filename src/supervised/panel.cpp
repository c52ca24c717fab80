// Chooses a panel of columns, and finds what a model of it is worth.

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/spelling.hpp"
#include "base/thread_pool.hpp"
#include "dataset/columns.hpp"
#include "features/marker_choice.hpp"
#include "fusion/chance.hpp"
#include "supervised/train.hpp"

namespace manyview::supervised {
namespace {

using experts::Problem;
using features::MarkerChoice;
using Markers = std::vector<MarkerChoice::Marker>;

constexpr std::size_t most_rows = 4000;  // that choose the columns
constexpr std::size_t resamples = 50;

Markers required_by(const TrainOptions& options, const dataset::Schema& schema) {
  std::set<MarkerChoice::Marker> required;
  const ViewSchema* view = schema.size() == 1 ? schema.data() : nullptr;
  for (const std::string& text : options.require) {
    const std::size_t equals = text.find('=');
    if (equals != text.npos) view = find_named(text.substr(0, equals), schema, &ViewSchema::name);
    if (view == nullptr) refuse("the required {} names no view; write VIEW=COLUMN", shown(text));
    Labels names;
    for (std::size_t j = 0; j < view->width; ++j)
      names.push_back(dataset::column_name(view->columns, j));
    const auto column = find_name(equals == text.npos ? text : text.substr(equals + 1), names);
    if (!column)
      refuse("the required {} is no column of {}, which has {}", shown(text), shown(view->name),
             quoted_list(names));
    required.insert({static_cast<std::size_t>(view - schema.data()), *column});
  }
  if (required.size() > options.panel)
    refuse("{} columns are required of a smaller panel; make it larger", required.size());
  return {required.begin(), required.end()};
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
  parallel_for(run, "choosing the panel", resamples, [&](std::size_t i) {
    others[i] = choice.choose_from_half(Random(problem.seed).fork(i));
  });
  std::map<MarkerChoice::Marker, double> times;
  for (const Markers& other : others) {
    for (const MarkerChoice::Marker& marker : other) ++times[marker];
  }
  std::vector<PanelMarker> named;
  for (const MarkerChoice::Marker& marker : markers) {
    const ViewSchema& view = problem.data.schema[marker.view];
    const auto [level, target, correlation] = choice.trend_of(marker);
    named.push_back(
        {view.name, dataset::column_name(view.columns, marker.column), times[marker] / resamples,
         correlation < 0 ? "down" : "up",
         level < 0 ? "" : view.columns[marker.column].levels[level],
         problem.target->residuals().empty() ? problem.target->strata().names[target] : ""});
  }
  return named;
}

// The columns were chosen with every outcome, so the model's own folds flatter it. The nested ones
// say how far to soften it, and give its score and its calibration.
void correct(Model& model, outcome::HeldOutOpinions nested, const outcome::Target& target) {
  const double flattered = std::exchange(model.summary.score, {}).value_or(0);
  for (SourceSummary& source : model.summary.sources) source.score.reset();
  model.summary.beats_chance = false;
  auto& [rows, weights, opinions, score] = nested;
  if (rows.empty()) return;
  const auto [softening, gain] = best_softening(nested, target);
  model.summary.beats_chance = fusion::beats_chance(gain);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (float& opinion : opinions.row(i)) opinion *= softening;
  }
  for (experts::Expert& expert : model.ensemble.experts) expert.weight *= softening;
  model.summary.score = score = target.score(rows, weights, opinions);
  model.calibration = target.recalibrate(*model.calibration, flattered, nested);
}

}  // namespace

Model train_panel(const Views& views, const SampleInfo& info, const TrainOptions& options,
                  const Run& run, std::optional<CohortSize> size) {
  const Training whole(views, info, options, run, size);
  const Markers required = required_by(options, whole.data.schema);
  const auto choice_on = [&](const Rows& rows) {
    return MarkerChoice(whole.data, whole.sample(rows, most_rows, Random(whole.seed)).rows,
                        whole.outcome(), *options.panel, required);
  };
  const MarkerChoice choice = choice_on(whole.labelled);
  const Markers markers = choice.choose();
  for (const MarkerChoice::Marker& marker : required) {
    if (std::ranges::count(markers, marker) > 0) continue;
    refuse("the required column {} does not vary among the labelled samples; leave it out",
           shown(dataset::column_name(whole.data.schema[marker.view].columns, marker.column)));
  }
  const dataset::Panel panel = panel_of(whole.data.schema, markers);
  if (markers.size() < *options.panel)
    note(run, "only {} columns vary, so the panel has no more", markers.size());
  const Run quiet = without_messages(run);
  const Views chosen = panel.select(views);
  const Training narrow(chosen, info, options, quiet);
  const CohortSize own(narrow.data, *narrow.outcomes, info.groups);
  size = size.value_or(own);
  size->columns = own.columns;
  Model model = Training(chosen, info, options, quiet, size).fit(quiet);
  model.ensemble.panel = panel;
  model.summary.panel = with_frequencies(whole, choice, markers, run);
  const auto choose = [&](const Rows& rows) {
    return panel_of(whole.data.schema, choice_on(rows).choose()).select(views);
  };
  correct(model, nested_opinions(whole, info, options, *size, choose, quiet), *whole.outcomes);
  if (!model.summary.beats_chance) {
    warn(run,
         "panels chosen without the held-out samples did not predict them clearly better than "
         "chance, so this one is probably noise; check the labels, or add samples");
  }
  return model;
}

}  // namespace manyview::supervised
