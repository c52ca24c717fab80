#include "fusion/cross_fit.hpp"

#include <algorithm>

#include "base/thread_pool.hpp"
#include "fusion/outvoter_fit.hpp"
#include "fusion/weights.hpp"
#include "kernels/elementwise.hpp"

namespace manyview::fusion {
namespace {

using experts::Problem;
using Voters = std::vector<const Candidate*>;

// A joined expert with less of the weight is not worth its size and time.
constexpr float least_joined_share = 0.02F;
constexpr float thinned_importance = 0.05F;  // of a row with views dropped, against a whole one

// One for each fold, and last the one of all rows. They have no experts yet.
std::vector<Ensemble> fit_trust(const Problem& problem, const Trials& trials, const Voters& voters,
                                const Run& run) {
  Ensemble bare{.schema = problem.data.schema, .embedder = trials.embedder};
  bare.schema.resize(problem.views);
  bare.ignored_views = row_range(0, problem.views);
  for (const Candidate* voter : voters) {
    for (const std::size_t table : voter->plan.tables) std::erase(bare.ignored_views, table);
  }
  std::vector<Ensemble> ensembles(trials.held_out.folds.size() + 1, bare);
  if (!problem.uses("trust")) return ensembles;
  for (Ensemble& ensemble : ensembles) ensemble.detectors.resize(problem.views);
  Monitor monitor(run, "learning what healthy rows look like", static_cast<double>(problem.views));
  ThreadPool workers(std::min(thread_count(run), std::max(problem.views, ensembles.size())),
                     &monitor);
  workers.run(problem.views, [&](std::size_t v, std::size_t) {
    for (std::size_t fold = 0; auto& detector : DriftDetector::fit(problem, trials.held_out, v)) {
      ensembles[fold++].detectors[v] = std::move(detector);
    }
    monitor.advance(1);
  });
  if (problem.uses("outvoting"))
    fit_outvoters(problem, trials.held_out, voters, ensembles, workers);
  return ensembles;
}

// Gives a fold's ensemble its members of the voters with a weight. Returns which voter each is.
Rows set_experts(const Voters& voters, std::span<const float> weights, std::size_t fold,
                 Ensemble& ensemble) {
  Rows present;
  ensemble.experts.clear();
  for (std::size_t e = 0; e < voters.size(); ++e) {
    std::optional<experts::Expert> expert = voters[e]->of_fold(fold);
    if (!expert || weights[e] == 0) continue;
    expert->weight = weights[e];
    ensemble.experts.push_back(std::move(*expert));
    present.push_back(e);
  }
  return present;
}

// What each voter says of the held-out rows, and how far it is trusted there. Each row comes twice:
// whole, and with views dropped at random, without which a redundant view would get no weight.
class Votes {
 public:
  Votes(const Problem& problem, const HeldOutRows& held_out, const Voters& voters,
        std::span<Ensemble> folds, const Run& run)
      : predictions{*problem.target},
        opinions_(voters.size(), Buffer(2 * held_out.rows.size(), problem.outputs())),
        trust_(voters.size(), std::vector<float>(2 * held_out.rows.size())) {
    Rows tables;
    for (const Candidate* voter : voters)
      tables.insert(tables.end(), voter->plan.tables.begin(), voter->plan.tables.end());
    const std::vector<float> factors = problem.presence.factors(tables);
    for (const float importance : {1.0F, thinned_importance}) {
      predictions.rows.insert(predictions.rows.end(), held_out.rows.begin(), held_out.rows.end());
      for (std::size_t i = 0; const std::size_t row : held_out.rows) {
        predictions.importance.push_back(importance * held_out.weights[i++] *
                                         (factors.empty() ? 1 : factors[row]));
      }
    }
    predictions.opinions.assign(opinions_.begin(), opinions_.end());
    predictions.trust.assign(trust_.begin(), trust_.end());
    std::vector<Rows> present(folds.size());
    for (std::size_t fold = 0; fold < folds.size(); ++fold)
      present[fold] = set_experts(voters, std::vector(voters.size(), 1.0F), fold, folds[fold]);
    const auto keep = [&](std::size_t fold, const Evaluator& evaluator, std::size_t first,
                          std::size_t count) {
      for (std::size_t e = 0; const std::size_t voter : present[fold]) {
        for (std::size_t i = 0; i < count; ++i) {
          trust_[voter][first + i] =
              evaluator.has_trusted_view(i) ? evaluator.expert_trust(e, i) : 0;
          problem.target->link().to_opinions(folds[fold].experts[e].form(), evaluator.outputs(e, i),
                                             opinions_[voter].all().row_slice(first + i, 1));
        }
        ++e;
      }
    };
    read_held_out(problem, held_out, folds, 1, Random(problem.seed).fork(3), keep, run,
                  "weighing the experts");
  }

  OutOfFold predictions;

 private:
  std::vector<Buffer> opinions_;
  std::vector<std::vector<float>> trust_;
};

std::vector<float> weigh(const Problem& problem, const Voters& voters, const OutOfFold& votes) {
  if (!problem.uses("fitted weights")) {
    return std::vector(voters.size(), 1 / static_cast<float>(voters.size()));
  }
  std::vector<bool> voting(voters.size(), true);
  const std::vector<float> weights = fit_weights(votes, voting);
  const float least = least_joined_share * kernels::sum(weights);
  for (std::size_t e = 0; e < voters.size(); ++e) {
    voting[e] = voters[e]->expert.is_view || weights[e] >= least;
  }
  return std::ranges::count(voting, false) == 0 ? weights : fit_weights(votes, voting);
}

// Replaces the members of the folds by one of all rows, in each expert whose kind wants that.
void refit(const Problem& problem, const std::vector<experts::Plan>& plans,
           std::span<experts::Expert> experts, const Run& run) {
  const auto cost = [&](const experts::Plan& plan) {
    return plan.kind->refits(problem) ? plan.kind->cost(problem, plan) : 0;
  };
  double total_cost = 0;
  for (const experts::Plan& plan : plans) total_cost += cost(plan);
  if (total_cost == 0) return;
  Monitor monitor(run, "training on all rows", total_cost);
  ThreadPool workers(std::min(thread_count(run), plans.size()), &monitor);
  workers.run(plans.size(), [&](std::size_t task, std::size_t) {
    const std::size_t e = plans.size() - 1 - task;  // the joined ones take longest
    const experts::Plan& plan = plans[e];
    if (!plan.kind->refits(problem)) return;
    const Rows rows = dataset::rows_in_any(problem.data.tables, plan.tables, problem.labelled);
    const Random random = Random(problem.seed).fork(4).fork(e);
    experts[e].members = {problem.weighted_for(plan.tables, [&](const Problem& weighted) {
      return plan.kind->fit(weighted, {&plan, 1}, rows, random, {monitor, cost(plan)})
          .front()
          .member;
    })};
  });
}

// A view that trees speak for still shows how its network trained.
const TrainingCurve* curve_of(const Candidate& winner, const Trials& trials) {
  if (!winner.curve.loss.empty()) return &winner.curve;
  for (const Candidate& rival : trials.candidates) {
    if (rival.curve.name == winner.plan.name && !rival.curve.loss.empty()) return &rival.curve;
  }
  return nullptr;
}

}  // namespace

void read_held_out(const Problem& problem, const HeldOutRows& held_out,
                   std::span<const Ensemble> folds, std::size_t copies, Random random,
                   const VisitHeldOut& visit, const Run& run, const std::string& stage) {
  Monitor monitor(run, stage, static_cast<double>(held_out.rows.size()));
  ThreadPool workers(std::min(thread_count(run), folds.size()), &monitor);
  workers.run(folds.size(), [&](std::size_t fold, std::size_t) {
    Evaluator evaluator(folds[fold], problem.outputs(), HeldOutRows::chunk,
                        &problem.target->link());
    Random stream = random.fork(fold);
    Buffer shown(HeldOutRows::chunk, problem.views);
    held_out.for_chunks(fold, [&](std::size_t first, std::span<const std::size_t> rows) {
      evaluator.read(problem.data.tables, rows);
      visit(fold, evaluator, first, rows.size());
      for (std::size_t copy = 1; copy <= copies; ++copy) {
        for (std::size_t i = 0; i < rows.size(); ++i) {
          for (float& view : shown.row(i)) view = stream.uniform() < 0.5F ? 1 : 0;
        }
        evaluator.withhold(problem.data.tables, rows, shown);
        visit(fold, evaluator, copy * held_out.rows.size() + first, rows.size());
      }
      monitor.advance(static_cast<double>(rows.size()));
    });
  });
}

CrossFit cross_fit(const Problem& problem, const Trials& trials, const Run& run) {
  const Voters winners = trials.winners(problem);
  Voters voters = winners;
  std::erase_if(voters, [&](const Candidate* candidate) { return !trials.votes(*candidate); });
  std::vector<Ensemble> ensembles = fit_trust(problem, trials, voters, run);
  CrossFit fit{std::move(ensembles.back())};
  ensembles.pop_back();
  fit.folds = std::move(ensembles);

  Votes votes(problem, trials.held_out, voters, fit.folds, run);
  std::vector<float> weights = weigh(problem, voters, votes.predictions);
  if (problem.is_ordered()) {  // for a class it moves only the confidence, but here the answer
    votes.predictions.compensation.has_floor = true;
    fit.ensemble.compensation = votes.predictions.compensation =
        fit_compensation(votes.predictions, weights);
    weights = weigh(problem, voters, votes.predictions);
  }
  for (std::size_t fold = 0; fold < fit.folds.size(); ++fold) {
    set_experts(voters, weights, fold, fit.folds[fold]);
    fit.folds[fold].compensation = fit.ensemble.compensation;
  }
  std::vector<experts::Plan> plans;  // of the final experts
  const float total_weight = kernels::sum(weights);
  for (const Candidate* candidate : winners) {
    const auto voter = std::ranges::find(voters, candidate);
    const float weight = voter == voters.end() ? 0 : weights[voter - voters.begin()];
    fit.sources.push_back({candidate->plan.name, candidate->expert.is_view, candidate->score,
                           weight > 0 ? weight / total_weight : 0});
    if (const TrainingCurve* curve = curve_of(*candidate, trials)) fit.curves.push_back(*curve);
    if (weight == 0) continue;
    fit.ensemble.experts.emplace_back(candidate->expert).weight = weight;
    plans.push_back(candidate->plan);
  }
  refit(problem, plans, fit.ensemble.experts, run);
  return fit;
}

}  // namespace manyview::fusion
