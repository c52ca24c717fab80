#include "audit/cohort.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/thread_pool.hpp"

namespace manyview::auditing {

ProjectedCohort::ProjectedCohort(const Views& views, const SampleInfo& known,
                                 const AuditOptions& options, const Run& how)
    : info(known),
      run(how),
      data(dataset::prepare_training(views)),
      components(views.size()),
      groups(dataset::encode_labels(known.groups).codes),
      seed(options.seed) {
  for (const auto& [texts, what] : {std::pair(&info.labels, "labels"),
                                    {&info.batches, "batches"},
                                    {&info.groups, "groups"},
                                    {&info.ids, "IDs"}}) {
    if (!texts->empty()) dataset::require_one_a_row(texts->size(), rows(), what);
  }
  require_memory(800.0 * static_cast<double>(rows() * views.size()), "auditing these samples");
  dataset::compress_sparse_views(data);
  Monitor monitor(run, "reading the views", static_cast<double>(views.size() * rows()));
  ThreadPool workers(std::min(thread_count(run), views.size()), &monitor);
  workers.run(views.size(), [&](std::size_t v, std::size_t) {
    const features::Projection projection =
        features::Projection::fit(data, v, monitor, features::Projection::Use::analysis);
    ThreadPool this_thread(1);
    components[v] = {projection.apply(data.tables, this_thread, monitor),
                     dataset::rows_in_any(data.tables, {&v, 1}, data.rows),
                     projection.kept_variance()};
  });
}

std::string ProjectedCohort::sample(std::size_t row) const {
  return info.ids.empty() ? fmt::format("number {}", row + 1) : fmt::format("'{}'", info.ids[row]);
}

void ProjectedCohort::for_each_view(const char* stage,
                                    const std::function<void(std::size_t view)>& work) const {
  Monitor monitor(run, stage, static_cast<double>(components.size()));
  ThreadPool workers(std::min(thread_count(run), components.size()), &monitor);
  workers.run(components.size(), [&](std::size_t v, std::size_t) {
    work(v);
    monitor.advance(1);
  });
}

// Expectation and maximisation, with the prior of two faults seen in fifty other samples.
double fit_prevalence(std::span<const double> log_odds) {
  double share = 0.02;
  for (int step = 0; step < 30; ++step) {
    double faults = 2;
    for (const double each : log_odds) faults += logistic(each + logit(share));
    share = std::min(faults / (static_cast<double>(log_odds.size()) + 50), 0.25);
  }
  return share;
}

}  // namespace manyview::auditing
