#include "factors/train.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "cmib/samples.hpp"
#include "factors/variational.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/points.hpp"
#include "options/list.hpp"

namespace manyview::factors {
namespace {

constexpr std::size_t most_chosen = 20;
constexpr std::size_t most_rows = 20'000, most_cells = 100'000'000;
constexpr std::size_t folds = 4, most_resampled_rows = 2000;
constexpr float least_stability = 0.6F;
constexpr int steps = 20, resampled_steps = 10;

struct Problem {
  dataset::TrainingData data;
  Model blank;  // with its scalers
  Rows batch_of;
  Random random;
};

// Keeps these factors, by falling variance, each with the sign of its largest loadings.
Model ordered(Model model, Rows kept) {
  std::ranges::stable_sort(kept, std::greater(), [&](std::size_t k) {
    float sum = 0;
    for (const ViewFactors& view : model.views) sum += view.explained[k];
    return sum;
  });
  std::vector<double> cubes(kept.size());
  for (ViewFactors& view : model.views) {
    Buffer loadings(view.loadings.rows(), kept.size());
    for (std::size_t j = 0; j < loadings.rows(); ++j) {
      for (std::size_t k = 0; k < kept.size(); ++k)
        cubes[k] += std::pow(loadings[j][k] = view.loadings[j][kept[k]], 3);
    }
    view.loadings = std::move(loadings);
    view.explained = items_at<float>(view.explained, kept);
  }
  for (ViewFactors& view : model.views) {
    for (std::size_t j = 0; j < view.loadings.rows(); ++j) {
      for (std::size_t k = 0; k < kept.size(); ++k)
        view.loadings[j][k] = (cubes[k] < 0 ? -1 : 1) * view.loadings[j][k] + 0.0F;
    }
  }
  return model;
}

struct Fitted {
  Model model;
  Rows odd;           // that were left out
  std::size_t clear;  // the factors that stand out from noise
};

// A factor of a few odd rows says nothing of the cohort, and its loadings would give them away. So
// the fit starts again without them.
Fitted fit(const Problem& problem, Rows rows, std::size_t count, const Run& run) {
  constexpr int most_refits = 2;
  const Rows all = row_range(0, count);
  const bool chooses = !problem.blank.options.factors;
  Monitor monitor(run, "finding factors", steps);
  ThreadPool workers(std::min(thread_count(run), problem.data.tables.size()), &monitor);
  Rows odd;
  for (int refits = 0;; ++refits) {
    Variational fit(problem.blank, problem.data.tables, rows, problem.batch_of, count,
                    problem.random.fork(1));
    fit.run(steps / 2, workers, monitor);
    const std::size_t before = odd.size();
    for (const std::size_t k : all) {
      const std::optional<std::size_t> at = fit.dominating_row(k);
      const bool is_wanted = !chooses || fit.stands_out(k);
      if (at && is_wanted && refits < most_refits && std::ranges::count(odd, rows[*at]) == 0)
        odd.push_back(rows[*at]);
      if (at || !is_wanted) fit.drop(k);
    }
    if (odd.size() > before) {
      std::erase_if(rows, [&](std::size_t row) { return std::ranges::count(odd, row) > 0; });
      continue;
    }
    fit.run(steps / 2, workers, monitor);
    Rows clear;
    for (const std::size_t k : all) {
      if (fit.dominating_row(k)) fit.drop(k);
      if (fit.stands_out(k)) clear.push_back(k);
    }
    return {ordered(fit.result(), chooses ? clear : all), odd, clear.size()};
  }
}

// Each factor is paired with its twin on a fold's training rows, and compared with it on the rest.
std::vector<float> stability_of(const Problem& problem, const Model& model, Rows rows,
                                const Run& run) {
  const dataset::CheckedTables& tables = problem.data.tables;
  const Run alone{1};
  rows = sample_rows(rows, most_resampled_rows, problem.random.fork(2));
  problem.random.fork(3).shuffle(rows);
  const Buffer scores = linalg::transposed(model.project(tables, rows, problem.batch_of, alone));
  Buffer twins(model.size(), rows.size());
  parallel_for(run, "resampling", rows.size() < 2 * folds ? 0 : folds, [&](std::size_t fold) {
    const std::size_t first = fold * rows.size() / folds, last = (fold + 1) * rows.size() / folds;
    Rows rest = rows;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(first),
               rest.begin() + static_cast<std::ptrdiff_t>(last));
    Monitor monitor(alone, "", 1);
    ThreadPool worker(1);
    Variational fit(problem.blank, tables, rest, problem.batch_of, model.size(),
                    problem.random.fork(4 + fold));
    fit.run(resampled_steps, worker, monitor);
    const Buffer others =
        linalg::transposed(fit.result().project(tables, rows, problem.batch_of, alone));
    const auto on_rest = [&](std::span<const float> a, std::span<const float> b) {
      return kernels::dot(a.first(first), b.first(first)) +
             kernels::dot(a.subspan(last), b.subspan(last));
    };
    for (std::size_t k = 0; k < model.size(); ++k) {
      float best = 0;
      for (std::size_t l = 0; l < model.size(); ++l) {
        const float length = std::sqrt(on_rest(others.row(l), others.row(l)) + 1e-9F);
        const float fit_of = on_rest(scores.row(k), others.row(l)) / length;
        if (std::abs(fit_of) <= best) continue;
        best = std::abs(fit_of);
        for (std::size_t i = first; i < last; ++i)
          twins[k][i] = others[l][i] / std::copysign(length, fit_of);
      }
    }
  });
  std::vector<float> found;
  for (std::size_t k = 0; k < model.size(); ++k) {
    const float lengths = linalg::length_of(scores.row(k)) * linalg::length_of(twins.row(k));
    found.push_back(
        std::clamp(kernels::dot(scores.row(k), twins.row(k)) / (lengths + 1e-9F), 0.0F, 1.0F));
  }
  return found;
}

}  // namespace

Model train(const Cohort& cohort, const FactorOptions& options, const Run& run) {
  Problem problem{dataset::prepare_training(cohort.measurements()), {}, {}, Random(options.seed)};
  const dataset::TrainingData& data = problem.data;
  dataset::require_overlap(data);
  Model& blank = problem.blank = {data.schema, options::completed(options), {}, {}};
  dataset::remember_reading(blank.schema, cohort);
  problem.batch_of = place_in_batches(cohort.info(), data.tables, blank.batches, run);
  if (blank.batches.empty() && !cohort.info().batches.empty())
    refuse("no batch has five samples; give the batches, not the IDs");
  std::size_t width = 0, dense_width = 1;
  for (std::size_t v = 0; v < data.tables.size(); ++v) {
    const auto scaler = features::Scaler::for_distances(
        data, v, dataset::rows_in_any(data.tables, {&v, 1}, data.rows));
    blank.views.push_back({scaler, {}, {}, {}});
    width += scaler.outputs();
    dense_width += scaler.is_sparse() ? 0 : scaler.outputs();
  }
  const std::size_t most =
      std::min(width, std::max<std::size_t>(data.rows.size() / linalg::rows_for_an_axis, 1));
  if (options.factors > most) {
    refuse(
        "{} samples of {} columns give at most {} factors; ask for fewer than {}, or let the data "
        "decide",
        data.rows.size(), width, most, *options.factors);
  }
  std::size_t count = options.factors.value_or(std::min(most, most_chosen));
  const Rows rows =
      sample_rows(data.rows, std::clamp<std::size_t>(most_cells / dense_width, 500, most_rows),
                  problem.random.fork(0));
  require_memory(4.0 * static_cast<double>(rows.size() * dense_width + 10 * count * width),
                 "finding these factors");
  // Too many factors split each other at random, so the data's own choice falls until they come
  // back.
  for (int refits = 0;; ++refits) {
    auto [model, odd, clear] = fit(problem, rows, count, run);
    if (model.size() > 0) model.stability = stability_of(problem, model, rows, run);
    const std::size_t steady = std::max<std::ptrdiff_t>(
        std::ranges::count_if(model.stability, [](float one) { return one >= least_stability; }),
        1);
    if (!options.factors && steady < model.size() && refits < 3) {
      count = (steady + model.size()) / 2;
      continue;
    }
    if (!odd.empty())
      note(run, "left out of the fit, since each made a factor nearly alone: {}",
           cmib::name_rows(cohort.info(), odd));
    if (clear == 0) {
      warn(run,
           "no factor stands out from noise; check that the views are of the same samples, or add "
           "samples");
    } else if (clear < model.size()) {
      warn(run,
           "only {} of the {} factors stand out from noise; ask for fewer, or let the data decide",
           clear, count);
    }
    return std::move(model);
  }
}

}  // namespace manyview::factors
