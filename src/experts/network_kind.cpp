#include "base/limits.hpp"
#include "experts/kind.hpp"
#include "experts/network.hpp"
#include "experts/network_trainer.hpp"
#include "features/relevance.hpp"

namespace manyview::experts {
namespace {

using features::Scale;

// A wider view keeps its most telling columns, chosen inside each fold.
constexpr std::size_t most_network_columns = 4096;
constexpr std::size_t most_joined_columns = 8192;
constexpr std::string_view joined_network = "joined network";
constexpr float joined_dropout = 0.05F;  // of its units and of its views; it has many rows

class Networks final : public Kind {
  [[nodiscard]] std::string_view name() const override { return NetworkEstimator::name; }

  // A skewed view tries ranks too, and a sparse one its magnitudes if they may tell.
  [[nodiscard]] std::vector<Plan> plans_for(const Problem& problem,
                                            std::size_t table) const override {
    const dataset::TrainingData& data = problem.data;
    const std::string& view = data.schema[table].name;
    std::vector<Plan> plans = {{this, view, {table}, Scale::z_scores}};
    const Rows rows = dataset::rows_in_any(data.tables, {&table, 1}, problem.labelled);
    if (data.mostly_zeros[table]) {
      plans[0].scale = Scale::unit_rows;
      if (features::size_is_relevant(data.tables[table].values, rows, problem.outcome())) {
        plans.push_back({this, view, {table}, Scale::magnitudes});
      }
      return plans;
    }
    if (table < problem.views && problem.uses("ranks for skewed views") &&
        features::is_skewed(data.tables[table].values, rows,
                            features::encode_columns(data.schema[table]))) {
      plans.push_back({this, view, {table}, Scale::ranks});
    }
    return plans;
  }

  [[nodiscard]] std::vector<Plan> joined_plans(const Problem& problem,
                                               std::span<const std::size_t> views) const override {
    std::vector<std::size_t> tables;
    std::size_t columns = 0;
    for (const std::size_t v : views) {
      const std::size_t width = features::encode_columns(problem.data.schema[v]).size();
      if (problem.data.mostly_zeros[v] || columns + width > most_joined_columns) continue;
      tables.push_back(v);
      columns += width;
    }
    if (tables.empty()) return {};
    // Columns that matter only together tell nothing alone, so none is scaled by what it tells.
    return {{this, std::string(joined_network), tables, Scale::z_scores, 0, false}};
  }

  [[nodiscard]] double cost(const Problem& problem, const Plan& plan) const override {
    double inputs = 0;
    for (const std::size_t table : plan.tables) {
      inputs +=
          static_cast<double>(std::min(problem.data.schema[table].width, most_network_columns));
    }
    if (problem.data.mostly_zeros[plan.tables.front()]) inputs /= 4;
    return inputs + 30 + 2 * static_cast<double>(problem.outputs());
  }

  [[nodiscard]] std::vector<Fitted> fit(const Problem& problem, std::span<const Plan> plans,
                                        const Rows& rows, Random random,
                                        nn::Share share) const override {
    const Plan& plan = plans.front();
    features::Features features = fit_features(problem, plan, rows, most_network_columns);
    nn::Shape shape{.inputs = features.width(),
                    .hidden = problem.hidden,
                    .outputs = problem.outputs(),
                    .batch_norm = true,
                    .dropout = plan.name == joined_network ? joined_dropout : 0.2F};
    require_memory(nn::learner_bytes(shape, batch_capacity(problem), features.is_sparse()),
                   "training these networks");
    const float blanking = plan.tables.size() > 1 && problem.uses("blanking") ? joined_dropout : 0;
    ThreadPool alone(1);
    NetworkTrainer trainer(problem, shape, std::move(features), blanking, random, alone);
    std::vector<float> curve = nn::train(rows, problem.schedule, random, share,
                                         [&](const nn::Step& step) { return trainer.step(step); });
    return {{trainer.member(), std::move(curve)}};
  }

  [[nodiscard]] std::shared_ptr<const Estimator> load(const store::Reader& in,
                                                      const features::Features& inputs,
                                                      std::size_t outputs) const override {
    nn::Network network = nn::Network::load(in, inputs.width(), outputs);
    if (inputs.is_sparse()) network.paired = {};  // only a dense row reads it
    return std::make_shared<NetworkEstimator>(std::move(network));
  }
};

}  // namespace

const Kind& network_kind() {
  static const Networks kind;
  return kind;
}

}  // namespace manyview::experts
