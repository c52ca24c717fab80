#include <algorithm>

#include "experts/boosting.hpp"
#include "experts/kind.hpp"
#include "features/relevance.hpp"

namespace manyview::experts {
namespace {

constexpr std::size_t most_tree_cells = 100'000'000;
constexpr std::size_t most_extra_rows = 3000;  // with views blank, or watched
constexpr std::size_t rows_for_edges = 4096;
constexpr std::size_t most_joined_tree_columns = 512;
constexpr std::size_t most_leaf_values = 250'000;  // which bounds the trees of many classes
constexpr std::size_t most_own_rows = 30'000;
constexpr std::size_t most_own_columns = 64;
constexpr Boosting for_joined = {.rounds = 200, .most_rounds = 2000, .leaves = 14, .rate = 0.12F};
constexpr Boosting for_one_view = {.rounds = 40, .most_rounds = 40, .leaves = 8, .rate = 0.25F};

constexpr std::string_view joined_name = "joined trees";

features::Features choose_columns(const Problem& problem, const Plan& plan, const Rows& rows) {
  const std::size_t most =
      plan.name == joined_name
          ? std::max<std::size_t>(most_joined_tree_columns / plan.tables.size(), 16)
          : most_own_columns;
  features::Features features;
  for (const std::size_t table : plan.tables) {
    const Matrix& values = problem.data.tables[table].values;
    const Rows present = dataset::rows_in_any(problem.data.tables, {&table, 1}, rows);
    features::ColumnEncoding encoding = features::most_relevant(
        values, present, features::encode_columns(problem.data.schema[table]), problem.outcome(),
        most);
    features.parts.push_back(
        {table, features::Scaler::fit(plan.scale, values, present, std::move(encoding),
                                      features::Moments::robust)});
  }
  return features;
}

// With several views, each row comes a second time with some of them blank, so that the trees
// learn what to do without them.
BinnedRows bin_rows(const Problem& problem, const Member& member, WeightedRows& sample,
                    const Rows& watched, Random random) {
  constexpr std::size_t chunk = 256;
  const dataset::CheckedTables& tables = problem.data.tables;
  const auto& parts = member.features.parts;
  const Rows copied = sample_rows(
      row_range(0, sample.rows.size()),
      parts.size() > 1 && problem.uses("blanking") ? most_extra_rows : 0, random.fork(0));
  features::Batch batch;
  member.read({tables, sample_rows(sample.rows, rows_for_edges, random)}, batch);
  sample.rows.insert(sample.rows.end(), watched.begin(), watched.end());
  sample.weights.resize(sample.rows.size());
  const std::size_t whole = sample.rows.size();
  BinnedRows binned(batch.block(), whole + copied.size());
  std::vector<float> shown(tables.size(), 1);
  for (std::size_t i = 0; i < binned.rows(); ++i) {
    if (i >= whole) {
      for (const auto& part : parts) shown[part.table] = random.uniform() < 0.1F ? 0 : 1;
      shown[parts[random.below(parts.size())].table] = 0;
      sample.rows.push_back(sample.rows[copied[i - whole]]);
      sample.weights.push_back(sample.weights[copied[i - whole]]);
    }
    if (i % chunk == 0) member.features.start(batch, chunk);
    member.features.append(tables, sample.rows[i], batch, shown.data());
    if (batch.rows == chunk || i + 1 == binned.rows())
      binned.set(i + 1 - batch.rows, batch.block());
  }
  return binned;
}

class BoostedTrees final : public Kind {
  [[nodiscard]] std::string_view name() const override { return Trees::name; }
  [[nodiscard]] bool is_rough() const override { return true; }
  [[nodiscard]] bool screens_views() const override { return true; }

  [[nodiscard]] std::vector<Plan> plans_for(const Problem& problem,
                                            std::size_t table) const override {
    // An embedding is smooth, so any other kind serves it better.
    if (table >= problem.views && problem.recipe.view_experts.size() > 1) return {};
    return {{this, problem.data.schema[table].name, {table}}};
  }

  [[nodiscard]] std::vector<Plan> joined_plans(const Problem& /*problem*/,
                                               std::span<const std::size_t> views) const override {
    return {{this, std::string(joined_name), {views.begin(), views.end()}}};
  }

  [[nodiscard]] double cost(const Problem& /*problem*/, const Plan& plan) const override {
    return plan.name == joined_name ? 100 : 10;
  }

  [[nodiscard]] std::vector<Fitted> fit(const Problem& problem, std::span<const Plan> plans,
                                        const Rows& rows, Random random,
                                        nn::Share share) const override {
    const Plan& plan = plans.front();
    Member member{choose_columns(problem, plan, rows), {}};
    const bool is_joined = plan.name == joined_name;
    WeightedRows sample =
        problem.sample(rows, is_joined ? most_tree_cells / member.features.width() : most_own_rows,
                       random.fork(0));
    Boosting settings = is_joined ? for_joined : for_one_view;
    const std::size_t size = sample.rows.size();
    if (is_joined) {
      const std::size_t all_leaves = most_leaf_values / problem.outputs();
      settings.leaves = std::clamp<std::size_t>(std::min(size / 400, all_leaves / settings.rounds),
                                                settings.leaves, 32);
      settings.most_rounds =
          std::clamp(all_leaves / settings.leaves, settings.rounds, settings.most_rounds);
    }
    if (problem.is_ordered()) {  // noise calls for short steps, and for leaves of many rows
      settings.leaves = std::clamp<std::size_t>(size / 80, 3, settings.leaves);
      settings.rate *= std::min(0.4F + static_cast<float>(size) / 10'000, 1.0F);
      settings.ridge = 20;
    }
    Rows watched;
    if (plan.rounds > 0) {
      settings.rounds = settings.most_rounds = plan.rounds;
    } else if (is_joined) {
      Rows learnt = rows;
      std::ranges::sort(learnt);
      std::ranges::set_difference(problem.labelled, learnt, std::back_inserter(watched));
      watched = sample_rows(dataset::rows_in_any(problem.data.tables, plan.tables, watched),
                            most_extra_rows, random);
    }
    const BinnedRows binned = bin_rows(problem, member, sample, watched, random.fork(1));
    const auto trees = std::make_shared<Trees>(
        boost(binned, sample, *problem.target, settings, random.fork(2), share));
    member.estimator = trees;
    return {{std::move(member), {}, trees->size()}};
  }

  [[nodiscard]] std::shared_ptr<const Estimator> load(const store::Reader& in,
                                                      const features::Features& inputs,
                                                      std::size_t outputs) const override {
    in.require(!inputs.is_sparse(), "input");
    return std::make_shared<Trees>(Trees::load(in, inputs.width(), outputs));
  }
};

}  // namespace

const Kind& tree_kind() {
  static const BoostedTrees kind;
  return kind;
}

}  // namespace manyview::experts
