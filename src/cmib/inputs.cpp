#include "cmib/inputs.hpp"

#include <algorithm>
#include <iterator>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/thread_pool.hpp"
#include "cmib/samples.hpp"
#include "dataset/matching.hpp"
#include "linalg/microaggregation.hpp"
#include "linalg/points.hpp"

namespace manyview::cmib {
namespace {

using features::Projected;

Rows rows_with_a_view(const dataset::CheckedTables& tables) {
  return dataset::rows_in_any(tables, row_range(0, tables.size()),
                              row_range(0, tables.front().present.size()));
}

std::vector<Projected> project(const Model& model, const dataset::CheckedTables& tables,
                               const Run& run) {
  constexpr std::size_t rows_for_a_thread = 48;
  const std::size_t rows = tables.front().present.size();
  double bytes = 0;
  for (const ViewComponents& view : model.components) {
    bytes += 6.0 * static_cast<double>(rows * view.projection.components());
  }
  require_memory(bytes, "holding the views' components");
  Monitor monitor(run, "projecting", static_cast<double>(rows * tables.size()));
  ThreadPool workers(std::min(thread_count(run), rows / rows_for_a_thread + 1), &monitor);
  std::vector<Projected> views;
  views.reserve(tables.size());
  for (const ViewComponents& view : model.components)
    views.push_back(view.projection.apply(tables, workers, monitor));
  return views;
}

Inputs assemble(std::vector<Projected> views) {
  Inputs inputs{{}, std::vector<Rows>(views.size())};
  for (std::size_t row = 0; row < views.front().present.size(); ++row) {
    const bool sound =
        std::ranges::any_of(views, [&](const Projected& view) { return view.is_sound(row); });
    bool wild = false;
    for (std::size_t v = 0; v < views.size(); ++v) {
      if (views[v].wild[row] == 0) continue;
      wild = true;
      inputs.wild[v].push_back(row);
      if (sound) views[v].present[row] = 0;
    }
    if (wild && !sound) inputs.unsound.push_back(row);
  }
  for (Projected& view : views) {
    inputs.tables.push_back({linalg::to_matrix(view.points), std::move(view.present)});
    view.points = {};
  }
  return inputs;
}

void warn_of_lone_samples(const std::vector<std::string>& batches, const Run& run) {
  if (batches.empty()) return;
  warn(run,
       "{} {} {} only one sample, which cannot tell its batch's effect from its own traits, so "
       "it is not corrected; merge such a batch with the one most like it",
       batches.size() == 1 ? "batch" : "batches", quoted_list(batches),
       batches.size() == 1 ? "has" : "each have");
}

void correct(const Model& model, const Batches& batches, std::vector<Projected>& views,
             const Run& run) {
  std::vector<std::string> fresh, lone;
  for (std::size_t b = 0; b < batches.names.size(); ++b) {
    const Rows& rows = batches.rows[b];
    const std::size_t known =
        std::ranges::find(model.batches, batches.names[b]) - model.batches.begin();
    const bool is_new = known == model.batches.size();
    if (is_new) (rows.size() == 1 ? lone : fresh).push_back(batches.names[b]);
    for (std::size_t v = 0; v < views.size(); ++v) {
      const features::BatchShifts& shifts = *model.components[v].batch_shifts;
      Projected& view = views[v];
      if (!is_new) {
        linalg::subtract(view.points, rows, shifts.shifts.row(known));
        continue;
      }
      // When much of a new batch lies far out, that is its effect, and not a fault of its rows.
      const std::size_t wild =
          std::ranges::count(rows, 1, [&](std::size_t i) { return view.wild[i]; });
      if (wild > 1 && 10 * wild > rows.size()) {
        for (const std::size_t row : rows) view.wild[row] = 0;
      }
      linalg::subtract(view.points, rows, shifts.shift_of(view.points, view.sound(rows)));
    }
  }
  warn_of_lone_samples(lone, run);
  if (!fresh.empty()) {
    note(run, "new to the model, and aligned with it from the rows given: batch {}",
         quoted_list(fresh));
  }
}

}  // namespace

Rows Inputs::rows() const { return rows_with_a_view(tables); }

Rows Inputs::sound_rows() const {
  Rows sound;
  std::ranges::set_difference(rows(), unsound, std::back_inserter(sound));
  return sound;
}

Inputs inputs_of(const Model& model, const Views& views, const SampleInfo& samples,
                 const Run& run) {
  return inputs_of(model, dataset::match(model.schema, views, run), samples, run);
}

Inputs inputs_of(const Model& model, dataset::CheckedTables tables, const SampleInfo& samples,
                 const Run& run) {
  if (model.batches.empty() && !samples.batches.empty()) {
    refuse("the model was trained without batches; leave them out, or train it again with them");
  }
  if (model.components.empty()) return {std::move(tables)};
  if (model.batches.size() > 1 && samples.batches.empty()) {
    warn(run,
         "the model was trained with batches, and these rows have none, so no batch effect is "
         "taken out of them; give each row's batch");
  }
  const Batches batches = sort_into_batches(samples, rows_with_a_view(tables));
  std::vector<Projected> projected = project(model, tables, run);
  correct(model, batches, projected, run);
  return assemble(std::move(projected));
}

Inputs learn_inputs(Model& model, const dataset::TrainingData& data, const SampleInfo& samples,
                    const Run& run) {
  const Batches batches = sort_into_batches(samples, data.rows);
  model.batches = batches.names;
  std::vector<std::string> lone;
  for (std::size_t b = 0; b < batches.rows.size(); ++b) {
    if (batches.rows[b].size() == 1) lone.push_back(batches.names[b]);
    if (batches.rows[b].size() < linalg::least_averaged) model.batches[b].clear();
  }
  if (lone.size() == data.rows.size()) {
    refuse("each of the {} samples is a batch of its own; give the batches, not the IDs",
           lone.size());
  }
  warn_of_lone_samples(lone, run);
  if (batches.names.size() == 1) {
    warn(run, "all samples are in the one batch '{}', so there is no batch effect to take out",
         batches.names.front());
  }

  const auto for_each_view = [&](const char* stage, const auto& work) {
    Monitor monitor(run, stage, static_cast<double>(data.tables.size()));
    ThreadPool workers(std::min(thread_count(run), data.tables.size()), &monitor);
    workers.run(data.tables.size(), [&](std::size_t v, std::size_t) {
      work(v, model.components[v], monitor);
      monitor.advance(1);
    });
  };
  model.components.resize(data.tables.size());
  for_each_view("finding components", [&](std::size_t v, ViewComponents& view, Monitor& monitor) {
    view.projection = features::Projection::fit(data, v, monitor);
  });
  std::vector<Projected> projected = project(model, data.tables, run);
  for_each_view("aligning", [&](std::size_t v, ViewComponents& view, Monitor& monitor) {
    if (!batches.names.empty()) {
      std::vector<Rows> sound;
      sound.reserve(batches.rows.size());
      for (const Rows& rows : batches.rows) sound.push_back(projected[v].sound(rows));
      view.batch_shifts = features::BatchShifts::fit(projected[v].points, sound, monitor);
      for (std::size_t b = 0; b < sound.size(); ++b) {
        // The model keeps nothing of a tiny batch, so it is aligned as a new one will be.
        Buffer& points = projected[v].points;
        if (model.batches[b].empty()) {
          linalg::subtract(points, batches.rows[b], view.batch_shifts->shift_of(points, sound[b]));
        } else {
          linalg::subtract(points, batches.rows[b], view.batch_shifts->shifts.row(b));
        }
      }
    }
    view.variances =
        linalg::spread_of(projected[v].points, projected[v].sound(data.rows)).variances;
  });
  return assemble(std::move(projected));
}

}  // namespace manyview::cmib
