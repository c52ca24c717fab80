#include "fusion/candidate.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/thread_pool.hpp"
#include "fusion/weights.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/points.hpp"
#include "linalg/quantile.hpp"

namespace manyview::fusion {
namespace {

using experts::Problem;

constexpr std::size_t no_view = SIZE_MAX;
// A race is decided by at least this much gain, so rivals on a weak view all run to the end.
constexpr double least_race_gain = 100;

// Writes one fold's rows of `outputs` and `trust`, which no other task touches.
void predict_fold(const Problem& problem, const HeldOutRows& held_out, std::size_t fold,
                  const experts::Expert& expert, std::size_t withheld, Block outputs,
                  std::span<float> trust) {
  const dataset::CheckedTables& tables = problem.data.tables;
  experts::Runner runner;
  Buffer shown(HeldOutRows::chunk, tables.size());
  held_out.for_chunks(fold, [&](std::size_t first, std::span<const std::size_t> rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t v = 0; v < tables.size(); ++v) {
        shown[i][v] = v != withheld && tables[v].has(rows[i]) ? 1 : 0;
      }
      trust[first + i] = expert.trust(shown[i]);
    }
    runner.run(expert, {tables, rows, shown}, outputs.row_slice(first, rows.size()));
  });
}

// One expert's outputs or opinions, on the held-out rows that it has a view of.
class Alone {
 public:
  Alone(const Problem& problem, const HeldOutRows& held_out, const Candidate& candidate)
      : predictions_{*problem.target} {
    const std::vector<float> factors = problem.presence.factors(candidate.plan.tables);
    Rows seen;
    for (std::size_t i = 0; i < held_out.rows.size(); ++i) {
      if (candidate.trust[i] == 0) continue;
      seen.push_back(i);
      predictions_.rows.push_back(held_out.rows[i]);
      predictions_.importance.push_back(held_out.weights[i] *
                                        (factors.empty() ? 1 : factors[held_out.rows[i]]));
    }
    values = linalg::copy_rows(candidate.opinions, seen);
    trust_.assign(seen.size(), 1);
    predictions_.opinions = {values};
    predictions_.trust = {trust_};
  }

  // Summed over the rows, with the values scaled by `sharpness`.
  [[nodiscard]] double loss(float sharpness) const {
    return predictions_.effective_rows() * predictions_.loss({&sharpness, 1});
  }

  [[nodiscard]] double score() const {
    return predictions_.target.score(predictions_.rows, predictions_.importance, values);
  }

  Buffer values;

 private:
  OutOfFold predictions_;
  std::vector<float> trust_;
};

// A golden-section search on its logarithm. The penalty keeps it finite when no row is wrong.
float best_sharpness(const Alone& alone) {
  const double size = std::sqrt(linalg::spread_of(alone.values).total_variance);
  const auto loss = [&](double log_sharpness) {
    const double sharpness = std::exp(log_sharpness);
    return alone.loss(static_cast<float>(sharpness)) + sharpness * size / 2;
  };
  double low = -3, high = 9;
  double inner = high - (high - low) / std::numbers::phi;
  double inner_loss = loss(inner);
  for (int step = 0; step < 12; ++step) {
    const double other = low + high - inner;
    const double other_loss = loss(other);
    const double worse = other_loss < inner_loss ? std::exchange(inner, other) : other;
    inner_loss = std::min(inner_loss, other_loss);
    (worse < inner ? low : high) = worse;
  }
  return static_cast<float>(std::exp(inner));
}

// Calibrates the outputs, turns them into opinions, and scores those.
void assess(const Problem& problem, const HeldOutRows& held_out, Candidate& candidate) {
  if (std::ranges::none_of(candidate.trust, [](float trust) { return trust > 0; })) return;
  const experts::Link& link = problem.target->link();
  experts::Expert& expert = candidate.expert;
  const Alone outputs(problem, held_out, candidate);
  if (expert.form() == experts::Form::score) {
    expert.sharpness = best_sharpness(outputs);
    for (std::size_t i = 0; i < held_out.rows.size(); ++i) {
      for (float& score : candidate.opinions.row(i)) score *= expert.sharpness;
    }
  }
  std::vector<float> totals(outputs.values.rows());
  link.total_evidence(expert.form(), outputs.values, totals);
  expert.evidence_cap = linalg::quantile(totals, 0.5);
  link.to_opinions(expert.form(), candidate.opinions, candidate.opinions);

  const Alone opinions(problem, held_out, candidate);
  candidate.score = opinions.score();
  const double prior_loss = opinions.loss(0);
  for (const float sharpness : {0.05F, 0.12F, 0.25F, 0.5F, 0.75F, 1.0F, 1.4F}) {
    candidate.gain = std::max(candidate.gain, prior_loss - opinions.loss(sharpness));
  }
}

class Race {
 public:
  Race(const Problem& problem, const HeldOutRows& held_out, const std::vector<experts::Plan>& plans)
      : problem_(problem),
        held_out_(held_out),
        candidates_(plans.size()),
        fits_(plans.size() * held_out.folds.size()) {
    for (std::size_t p = 0; p < plans.size(); ++p) {
      candidates_[p].plan = plans[p];
      candidates_[p].expert.is_view = false;
      candidates_[p].opinions = Buffer(held_out.rows.size(), problem.outputs());
      candidates_[p].trust.resize(held_out.rows.size());
      if (p == 0 || !plans[p].differs_only_in_penalty(plans[p - 1])) paths_.emplace_back();
      paths_.back().push_back(p);
    }
  }

  [[nodiscard]] double cost(std::size_t p) const {
    return candidates_[p].plan.kind->cost(problem_, candidates_[p].plan);
  }

  // Trains the unbeaten on the folds from `first` to before `end`.
  void train(std::size_t first, std::size_t end, ThreadPool& workers, Monitor& monitor) {
    workers.run(paths_.size() * (end - first), [&](std::size_t task, std::size_t) {
      Rows path = paths_[task / (end - first)];
      const double each = cost(path.front());
      const std::size_t beaten =
          std::erase_if(path, [&](auto p) { return candidates_[p].is_beaten; });
      monitor.advance(each * static_cast<double>(beaten));
      if (!path.empty()) train_path(path, first + task % (end - first), monitor);
    });
  }

  void drop_losers(std::size_t rows_seen, ThreadPool& workers) {
    std::vector<double> gains(candidates_.size());
    workers.run(gains.size(), [&](auto p, auto) { gains[p] = assessed(p, candidates_[p]).gain; });
    const double to_all_rows =
        static_cast<double>(held_out_.rows.size()) / static_cast<double>(rows_seen);
    for (std::size_t first = 0, end = 0; first < gains.size(); first = end) {
      std::size_t best = first;
      for (; end < gains.size() && are_rivals(plan(first), plan(end)); ++end) {
        if (displaces(plan(end), to_all_rows * gains[end], plan(best), to_all_rows * gains[best]))
          best = end;
      }
      if (gains[best] < least_race_gain) continue;
      for (std::size_t p = first; p < end; ++p) candidates_[p].is_beaten = p != best;
    }
  }

  [[nodiscard]] std::vector<Candidate> finish(ThreadPool& workers) {
    workers.run(candidates_.size(),
                [&](auto p, auto) { candidates_[p] = assessed(p, std::move(candidates_[p])); });
    return std::move(candidates_);
  }

 private:
  [[nodiscard]] const experts::Plan& plan(std::size_t p) const { return candidates_[p].plan; }

  void train_path(const Rows& path, std::size_t fold, Monitor& monitor) {
    const std::size_t p = path.front();
    const Rows rows =
        dataset::rows_in_any(problem_.data.tables, plan(p).tables, held_out_.folds[fold].train);
    if (rows.empty()) return;
    const Random random = Random(problem_.seed)
                              .fork(plan(p).tables.front())
                              .fork(static_cast<std::uint64_t>(plan(p).scale))
                              .fork(fold);
    std::vector<experts::Plan> plans;
    for (const std::size_t each : path) plans.push_back(plan(each));
    std::vector<experts::Fitted> fits =
        problem_.weighted_for(plan(p).tables, [&](const Problem& weighted) {
          return plan(p).kind->fit(weighted, plans, rows, random, {monitor, cost(p)});
        });
    for (std::size_t at = 0; const std::size_t each : path) {
      predict_fold(problem_, held_out_, fold, {{fits[at].member}}, no_view,
                   candidates_[each].opinions, candidates_[each].trust);
      fits_[each * held_out_.folds.size() + fold] = std::move(fits[at++]);
    }
  }

  // With the members that it has so far.
  [[nodiscard]] Candidate assessed(std::size_t p, Candidate candidate) const {
    for (std::size_t fold = 0; fold < held_out_.folds.size(); ++fold) {
      const std::optional<experts::Fitted>& fit = fits_[p * held_out_.folds.size() + fold];
      if (!fit) continue;
      candidate.expert.members.push_back(fit->member);
      candidate.member_folds.push_back(fold);
      candidate.plan.rounds = std::max(candidate.plan.rounds, fit->rounds);
      candidate.curve = {candidate.plan.name, fit->curve};
    }
    if (!candidate.is_beaten) assess(problem_, held_out_, candidate);
    return candidate;
  }

  const Problem& problem_;
  const HeldOutRows& held_out_;
  std::vector<Candidate> candidates_;
  std::vector<Rows> paths_;  // the candidates that differ only in their penalty
  std::vector<std::optional<experts::Fitted>> fits_;  // by plan, and then by fold
};

}  // namespace

bool are_rivals(const experts::Plan& one, const experts::Plan& other) {
  return one.name == other.name && one.tables == other.tables;
}

bool displaces(const experts::Plan& plan, double gain, const experts::Plan& earlier,
               double earlier_gain) {
  const bool is_rough = plan.kind->is_rough() && !earlier.kind->is_rough();
  return gain > earlier_gain + (is_rough ? 3 * std::sqrt(earlier_gain) : 0);
}

std::optional<experts::Expert> Candidate::of_fold(std::size_t fold) const {
  const auto at = std::ranges::find(member_folds, fold);
  if (at == member_folds.end()) return std::nullopt;
  return experts::Expert{{expert.members[at - member_folds.begin()]},
                         expert.is_view,
                         expert.weight,
                         expert.sharpness,
                         expert.evidence_cap};
}

std::vector<Candidate> try_plans(const Problem& problem, const HeldOutRows& held_out,
                                 const std::vector<experts::Plan>& plans, const Run& run,
                                 const std::string& stage) {
  if (plans.empty()) return {};
  const std::size_t folds = std::min(held_out.folds.size(), problem.recipe.folds);
  Race race(problem, held_out, plans);
  double total_cost = 0;
  for (std::size_t p = 0; p < plans.size(); ++p) total_cost += race.cost(p);
  Monitor monitor(run, stage, total_cost * static_cast<double>(folds));
  ThreadPool workers(std::min(thread_count(run), plans.size() * folds), &monitor);
  std::size_t first_round = 1;  // the folds that all rivals train on
  const auto held_out_share = [&] {
    return static_cast<double>(held_out.fold_starts[first_round]) /
           static_cast<double>(problem.labelled.size());
  };
  while (first_round < folds && held_out_share() < problem.recipe.race_share) ++first_round;
  if (!problem.uses("racing") || std::ranges::adjacent_find(plans, are_rivals) == plans.end())
    first_round = folds;
  race.train(0, first_round, workers, monitor);
  if (first_round < folds) {
    race.drop_losers(held_out.fold_starts[first_round], workers);
    race.train(first_round, folds, workers, monitor);
  }
  return race.finish(workers);
}

double need_for_view(const Problem& problem, const HeldOutRows& held_out,
                     const Candidate& candidate, std::size_t view) {
  Buffer without(held_out.rows.size(), problem.outputs());
  std::vector<float> trust(without.rows()), gradient(without.cols());
  for (const std::size_t fold : candidate.member_folds) {
    predict_fold(problem, held_out, fold, *candidate.of_fold(fold), view, without, trust);
  }
  problem.target->link().to_opinions(candidate.expert.form(), without, without);
  double sum = 0;
  double squares = 1e-9;
  for (std::size_t i = 0; i < without.rows(); ++i) {
    if (candidate.trust[i] == 0) continue;
    const auto loss = [&](const Buffer& opinions) {
      return problem.target->pool_loss(held_out.rows[i], opinions.row(i), gradient);
    };
    const double rise = held_out.weights[i] * (loss(without) - loss(candidate.opinions));
    sum += rise;
    squares += rise * rise;
  }
  return sum / std::sqrt(squares);
}

}  // namespace manyview::fusion
