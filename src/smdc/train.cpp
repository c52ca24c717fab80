#include "smdc/train.hpp"

#include <algorithm>
#include <array>

#include "base/messages.hpp"
#include "smdc/evidence.hpp"
#include "smdc/joint_trainer.hpp"

namespace manyview::smdc {
namespace {

using experts::Problem;

constexpr std::array learning_rates = {1e-4, 3e-4, 1e-3, 3e-3};
constexpr std::size_t rate_folds = 5;
constexpr float least_evidence = 0.03F;  // of a row, in all; less counts as none

Trained fit(const Problem& problem, const TrainOptions& options, double learning_rate,
            const Rows& rows, ThreadPool& workers, Monitor& monitor) {
  std::vector<features::Features> inputs(problem.views);
  workers.run(inputs.size(), [&](std::size_t v, std::size_t) {
    const Rows present = dataset::rows_in_any(problem.data.tables, {&v, 1}, rows);
    inputs[v].parts.push_back(
        {v, features::Scaler::fit(features::Scale::z_scores, problem.data.tables[v].values, present,
                                  features::encode_columns(problem.data.schema[v]))});
  });
  Random random(problem.seed);
  JointTrainer trainer(problem, options, std::move(inputs), random, workers);
  nn::Schedule schedule = problem.schedule;
  schedule.learning_rate = learning_rate;
  std::vector<float> curve = nn::train(rows, schedule, random, {monitor, 1},
                                       [&](const nn::Step& step) { return trainer.step(step); });
  return {trainer.experts(), std::move(curve), learning_rate};
}

struct Tally {
  std::size_t correct = 0;
  std::size_t without_evidence = 0;
};

Tally test(const Problem& problem, const TrainOptions& options, const Trained& trained,
           std::span<const std::size_t> rows) {
  constexpr std::size_t chunk = 64;
  experts::Runner runner;
  Buffer evidence(chunk, problem.outputs());
  Tally tally;
  for (std::size_t first = 0; first < rows.size(); first += chunk) {
    const auto part = rows.subspan(first, std::min(chunk, rows.size() - first));
    Buffer total(part.size(), evidence.cols());
    for (std::size_t v = 0; v < problem.views; ++v) {
      runner.run(trained.experts[v], {problem.data.tables, part}, evidence);
      kernels::apply(evidence_function(*options.activation), evidence, evidence);
      for (std::size_t i = 0; i < part.size(); ++i) {
        if (problem.data.tables[v].has(part[i]))
          kernels::add_scaled(total.row(i), 1, evidence.row(i));
      }
    }
    for (std::size_t i = 0; i < part.size(); ++i) {
      const std::span<const float> e = total.row(i);
      tally.without_evidence += kernels::sum(e) < least_evidence ? 1 : 0;
      const auto label = std::ranges::max_element(e) - e.begin();
      tally.correct += label == problem.target->strata().codes[part[i]] ? 1 : 0;
    }
  }
  return tally;
}

// The rate with the best cross-validated accuracy, the lower on a tie, and that accuracy.
std::pair<double, double> choose_learning_rate(const Problem& problem, const TrainOptions& options,
                                               const Run& run) {
  const std::vector<dataset::Fold> folds = problem.folds(rate_folds);
  std::vector<std::size_t> correct(learning_rates.size() * folds.size());
  Monitor monitor(run, "choosing the learning rate", static_cast<double>(correct.size()));
  ThreadPool(std::min(thread_count(run), correct.size()), &monitor)
      .run(correct.size(), [&](std::size_t task, std::size_t) {
        const dataset::Fold& fold = folds[task % folds.size()];
        ThreadPool alone(1);
        const Trained trial =
            fit(problem, options, learning_rates[task / folds.size()], fold.train, alone, monitor);
        correct[task] = test(problem, options, trial, fold.test).correct;
      });
  std::array<std::size_t, learning_rates.size()> totals{};
  for (std::size_t task = 0; task < correct.size(); ++task) {
    totals[task / folds.size()] += correct[task];
  }
  const auto best = std::ranges::max_element(totals);
  const double rate = learning_rates[best - totals.begin()];
  note(run, "cross-validation chose the learning rate {}", rate);
  return {rate, static_cast<double>(*best) / static_cast<double>(problem.labelled.size())};
}

void warn_of_collapse(const Problem& problem, const TrainOptions& options, const Trained& trained,
                      const Run& run) {
  const Rows rows = sample_rows(problem.labelled, 256, Random(problem.seed));
  const std::size_t empty = test(problem, options, trained, rows).without_evidence;
  if (5 * empty < rows.size()) return;
  warn(run,
       "evidence collapsed: about {}% of the training rows have none, so their labels are guesses; "
       "use the default preset, or softplus evidence with dissonance and KL weights of {:.2g}",
       100 * empty / rows.size(), 1.0 / static_cast<double>(problem.outputs()));
}

}  // namespace

Trained train(const Problem& problem, const TrainOptions& options, const Run& run) {
  std::optional<double> rate = options.learning_rate;
  std::optional<double> accuracy;
  if (!rate) std::tie(rate, accuracy) = choose_learning_rate(problem, options, run);
  Monitor monitor(run, "training", 1);
  ThreadPool workers(std::min(thread_count(run), nn::useful_threads(problem.views)));
  Trained trained = fit(problem, options, *rate, problem.labelled, workers, monitor);
  trained.accuracy = accuracy;
  warn_of_collapse(problem, options, trained, run);
  return trained;
}

}  // namespace manyview::smdc
