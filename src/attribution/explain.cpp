#include "attribution/explain.hpp"

#include <algorithm>
#include <cmath>

#include "attribution/gradients.hpp"
#include "attribution/markers.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/thread_pool.hpp"
#include "metrics/metric.hpp"
#include "supervised/predict.hpp"

namespace manyview::attribution {
namespace {

using supervised::Model;

std::optional<std::size_t> position(const Labels& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(found - names.begin());
}

Rows explicable_rows(const Labels& classes, const dataset::CheckedTables& tables,
                     const Labels& labels, const Run& run) {
  Rows rows = dataset::rows_in_any(tables, row_range(0, tables.size()),
                                   row_range(0, tables.front().present.size()));
  Labels unknown;
  std::erase_if(rows, [&](std::size_t row) {
    if (labels.empty() || labels[row].empty() || position(classes, labels[row])) return false;
    unknown.push_back(labels[row]);
    return true;
  });
  if (!unknown.empty()) {
    warn(run, "rows of a class that the model never saw are left out: {}; its classes are {}",
         quoted_list(dataset::encode_labels(unknown).names), quoted_list(classes));
  }
  return rows;
}

// The attributions of one side's rows.
struct Sums {
  std::size_t rows = 0;
  std::vector<metrics::Mean> contributions, z_scores;

  void add(std::span<const float> own, std::span<const float> z) {
    ++rows;
    contributions.resize(own.size());
    z_scores.resize(own.size());
    for (std::size_t at = 0; at < own.size(); ++at) {
      contributions[at].add(own[at]);
      if (!std::isnan(z[at])) z_scores[at].add(z[at]);
    }
  }

  [[nodiscard]] Profile mean(const std::string& label, std::size_t width) const {
    Profile profile{label, rows};
    for (std::size_t at = 0; at < width; ++at) {
      profile.contributions.push_back(*contributions[at].value());
      profile.z_scores.push_back(z_scores[at].value().value_or(NAN));
    }
    return profile;
  }
};

Explanation attribute(const Model& model, const Views& views, const Labels& labels,
                      const ExplainOptions& options, const Associations* tests, const Run& run) {
  constexpr std::size_t chunk = 16;
  const dataset::CheckedTables tables = model.ensemble.match(views, run);
  const Labels& sides = model.calibration->sides();
  const Rows rows = explicable_rows(sides, tables, labels, run);
  const std::size_t columns = view_starts(model.ensemble.schema).back();
  require_memory(3.0 * sizeof(metrics::Mean) * columns * std::min(sides.size(), rows.size()),
                 "explaining this many classes and columns");
  Monitor monitor(run, "explaining", static_cast<double>(rows.size()));
  ThreadPool workers(std::min(thread_count(run), rows.size() / chunk + 1), &monitor);
  // Each wave is summed in the order of its rows, whatever the number of threads.
  const std::size_t wave = chunk * workers.size();
  Buffer contributions(wave, columns + 1), z_scores = contributions;
  Rows towards(wave);
  std::vector<Sums> sums(sides.size());
  for (std::size_t first = 0; first < rows.size(); first += wave) {
    const std::size_t count = std::min(wave, rows.size() - first);
    workers.run_chunks(count, chunk, [&](std::size_t begin, std::size_t end, std::size_t) {
      const auto own = std::span(rows).subspan(first + begin, end - begin);
      auto [evaluator, answerer] = supervised::Inference(model, {}, own.size());
      evaluator.read(tables, own);
      Buffer contrasts(own.size(), model.calibration->outputs());
      for (std::size_t i = 0; i < own.size(); ++i) {
        const auto label = labels.empty() ? std::nullopt : position(sides, labels[own[i]]);
        towards[begin + i] = answerer->contrast(evaluator, i, label, contrasts.row(i));
      }
      integrate_gradients(model, evaluator, {tables, own, evaluator.effective_trust()}, contrasts,
                          {contributions.all().row_slice(begin, own.size()),
                           z_scores.all().row_slice(begin, own.size())});
      monitor.advance(static_cast<double>(own.size()));
    });
    for (std::size_t i = 0; i < count; ++i)
      sums[towards[i]].add(contributions.row(i), z_scores.row(i));
  }
  std::vector<Profile> profiles;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    if (sums[side].rows > 0)
      profiles.push_back(sums[side].mean(sides[side], columns + (model.ensemble.embedder ? 1 : 0)));
  }
  return rank_markers(model.ensemble.schema, profiles, options, tests);
}

}  // namespace

Explanation explain(const Model& model, const Views& views, const Labels& labels,
                    const ExplainOptions& options, const Run& run, const Associations* tests) {
  const Rows rows = options.row ? Rows{*options.row} : row_range(0, views.front().values.rows());
  const Views chosen = options.row ? dataset::select_rows(views, rows) : views;
  const Labels own = items_at<std::string>(labels, rows);
  Explanation explanation = attribute(model, chosen, own, options, tests, run);
  if (!explanation.classes.empty() && !model.summary.beats_chance && tests == nullptr) {
    warn(run,
         "in training this model did no better than chance on held-out samples, so these columns "
         "are probably noise");
  }
  return explanation;
}

}  // namespace manyview::attribution
