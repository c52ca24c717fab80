#include "supervised/predict.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/thread_pool.hpp"
#include "options/list.hpp"

namespace manyview::supervised {
namespace {

void warn_of_foreign_views(const dataset::CheckedTables& tables, const Predictions& predictions,
                           const Run& run) {
  constexpr std::size_t least_cohort = 10;
  for (std::size_t v = 0; v < tables.size(); ++v) {
    std::size_t present = 0;
    std::size_t doubted = 0;
    for (std::size_t row = 0; row < predictions.size(); ++row) {
      if (!tables[v].has(row)) continue;
      ++present;
      if (predictions[row].trust[v] < 0.5F) ++doubted;
    }
    if (present < least_cohort || 3 * doubted < present) continue;
    warn(run,
         "view '{}' looks unlike its training data in {} of {} rows, and counts for less in "
         "them; check its units, normalisation and batch",
         predictions.views()[v], doubted, present);
  }
}

}  // namespace

Inference::Inference(const Model& model, const PredictOptions& options, std::size_t capacity)
    : evaluator(model.ensemble, model.calibration->outputs(), capacity, model.calibration->link()),
      answerer(model.calibration->answerer(model.ensemble, options::completed(options).coverage)) {}

Predictions predict(const Model& model, const Views& views, const PredictOptions& options,
                    const Run& run) {
  constexpr std::size_t chunk = 48;
  const dataset::CheckedTables tables = model.ensemble.match(views, run);
  const std::size_t rows = views.front().values.rows();
  const Labels& classes = model.calibration->classes();
  require_memory(
      static_cast<double>(rows * (sizeof(Prediction) + 5 * classes.size() + 4 * tables.size())),
      "holding these predictions");
  Predictions predictions(rows, classes, view_names(model.ensemble.schema));
  Monitor monitor(run, "predicting", static_cast<double>(rows));
  ThreadPool workers(std::min(thread_count(run), rows / chunk + 1), &monitor);
  std::vector<Inference> inferences;
  while (inferences.size() < workers.size())
    inferences.emplace_back(model, options, std::min(chunk, rows));
  workers.run_chunks(rows, chunk, [&](std::size_t begin, std::size_t end, std::size_t worker) {
    Inference& inference = inferences[worker];
    inference.evaluator.read(tables, row_range(begin, end));
    for (std::size_t row = begin; row < end; ++row)
      predictions.set(row, inference.answer(row - begin));
    monitor.advance(static_cast<double>(end - begin));
  });
  warn_of_foreign_views(tables, predictions, run);
  return predictions;
}

Labels view_names(const dataset::Schema& schema) {
  Labels names(schema.size());
  std::ranges::transform(schema, names.begin(), &ViewSchema::name);
  return names;
}

}  // namespace manyview::supervised
