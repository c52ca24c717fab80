#include "fusion/trials.hpp"

#include <algorithm>

#include "base/thread_pool.hpp"
#include "fusion/chance.hpp"
#include "fusion/embedding_view.hpp"

namespace manyview::fusion {
namespace {

using experts::Plan;
using experts::Problem;

constexpr double least_need = 3;  // Student's t

template <class Item>
void append(std::vector<Item>& items, std::vector<Item> more) {
  std::ranges::move(more, std::back_inserter(items));
}

std::vector<const experts::Kind*> kinds_among(const Labels& names) {
  std::vector<const experts::Kind*> chosen;
  std::ranges::copy_if(experts::kinds(), std::back_inserter(chosen),
                       [&](auto* kind) { return std::ranges::count(names, kind->name()) > 0; });
  return chosen;
}

void try_each_table(const Problem& problem, Trials& trials, const Run& run) {
  std::vector<Plan> plans;
  for (std::size_t table = 0; table < problem.data.tables.size(); ++table) {
    for (const experts::Kind* kind : kinds_among(problem.recipe.view_experts)) {
      append(plans, kind->plans_for(problem, table));
    }
  }
  trials.candidates = try_plans(problem, trials.held_out, plans, run, "training each view");
  for (Candidate& candidate : trials.candidates) {
    if (problem.presence.is_hopeless(candidate.plan.tables.front())) {
      candidate.gain = 0;
      candidate.score.reset();
      candidate.expert.members.clear();
    }
    candidate.expert.is_view = candidate.plan.tables.front() < problem.views;
  }
}

// Those that get a vote of their own, and those that a model of all views cannot do without.
Rows useful_views(const Problem& problem, const Trials& trials, const Run& run) {
  const std::vector<const Candidate*> own = trials.winners(problem);
  std::vector<std::uint8_t> useful;
  useful.reserve(problem.views);
  for (std::size_t v = 0; v < problem.views; ++v) useful.push_back(trials.votes(*own[v]) ? 1 : 0);
  Rows views = row_range(0, problem.views);
  std::erase_if(views, [&](std::size_t v) { return problem.presence.is_costly(v); });
  if (views.empty()) return views;
  std::vector<Plan> plans;
  for (const experts::Kind* kind : kinds_among(problem.recipe.joined_experts)) {
    if (kind->screens_views() && std::ranges::min(useful) == 0 && problem.uses("screening")) {
      append(plans, kind->joined_plans(problem, views));
    }
  }
  for (const Candidate& all : try_plans(problem, trials.held_out, plans, run, "screening views")) {
    ThreadPool(std::min(thread_count(run), views.size())).run(views.size(), [&](auto at, auto) {
      const std::size_t v = views[at];
      if (useful[v] != 0 || !beats_chance(all.gain)) return;
      useful[v] = need_for_view(problem, trials.held_out, all, v) > least_need ? 1 : 0;
    });
  }
  std::erase_if(views, [&](std::size_t v) { return useful[v] == 0; });
  return views;
}

}  // namespace

void Trials::test_against_chance(const Problem& problem) {
  std::size_t tries = 0;
  for (std::size_t at = 0; at < candidates.size(); ++at)
    tries += at > 0 && candidates[at].plan.differs_only_in_penalty(candidates[at - 1].plan) ? 0 : 1;
  found_signal = std::ranges::any_of(
      winners(problem), [&](const Candidate* each) { return beats_chance(each->gain, tries); });
}

std::vector<const Candidate*> Trials::winners(const Problem& problem) const {
  std::vector<const Candidate*> best;
  for (const Candidate& candidate : candidates) {
    const Plan& plan = candidate.plan;
    if (candidate.is_beaten) continue;
    if (best.empty() || !are_rivals(best.back()->plan, plan)) {
      if (candidate.expert.is_view || problem.uses(plan.name)) best.push_back(&candidate);
      continue;
    }
    if (displaces(plan, candidate.gain, best.back()->plan, best.back()->gain) &&
        problem.uses(plan.kind->name()) && problem.uses(features::name_of(plan.scale))) {
      best.back() = &candidate;
    }
  }
  return best;
}

bool Trials::votes(const Candidate& candidate) const {
  return found_signal ? beats_chance(candidate.gain) : !candidate.expert.members.empty();
}

Trials run_trials(Problem& problem, const Run& run) {
  dataset::compress_sparse_views(problem.data);
  Trials trials{add_embedding_view(problem, run), HeldOutRows(problem)};
  try_each_table(problem, trials, run);
  trials.test_against_chance(problem);
  const Rows useful = useful_views(problem, trials, run);
  std::vector<Plan> plans;
  for (const experts::Kind* kind : kinds_among(problem.recipe.joined_experts)) {
    if (!useful.empty()) append(plans, kind->joined_plans(problem, useful));
  }
  append(trials.candidates,
         try_plans(problem, trials.held_out, plans, run, "training the joined views"));
  trials.test_against_chance(problem);
  return trials;
}

}  // namespace manyview::fusion
