#include "embed/train.hpp"

#include <cmath>

#include "data/points.hpp"
#include "embed/bottleneck_stage.hpp"
#include "embed/encoder.hpp"
#include "embed/shared_stage.hpp"
#include "embed/specific_stage.hpp"

namespace manyview::embed {
namespace {

float unit_variance_gain(double total_variance) {
  return total_variance > 1e-12 ? static_cast<float>(1 / std::sqrt(total_variance)) : 0;
}

class Training {
 public:
  Training(const data::TrainingData& data, const Recipe& recipe, const Run& run)
      : problem_(data, recipe),
        run_(run),
        team_(std::min(thread_count(run), nn::useful_threads(problem_.views()))),
        random_(recipe.options.seed) {
    model_.schema = data.schema;
    model_.options = recipe.options;
    for (const data::Features& features : problem_.features)
      model_.views.push_back({features, {}, {}});
  }

  Trained run() && {
    Buffer shared = learn_shared();
    learn_specific();
    learn_bottleneck(shared);
    return {std::move(model_), std::move(shared)};
  }

 private:
  template <class Stage>
  void train_stage(Stage& stage, const std::string& name) {
    Monitor monitor(run_, "learning " + name, 1);
    model_.curves.push_back(
        {name, nn::train(problem_.data.rows, problem_.recipe.schedule(), Random(random_.bits()),
                         {monitor, 1}, [&](const nn::Step& step) { return stage.step(step); })});
  }

  // H, centred and with a total variance of 1.
  Buffer learn_shared() {
    SharedStage stage(problem_, Random(random_.bits()), team_);
    train_stage(stage, "H");
    Buffer shared = std::move(stage.shared().value);
    const data::Spread spread = data::spread_of(shared, problem_.data.rows);
    const float gain = unit_variance_gain(spread.total_variance);
    for (const std::size_t row : problem_.data.rows) {
      for (std::size_t j = 0; j < shared.cols(); ++j)
        shared[row][j] = gain * (shared[row][j] - spread.mean[j]);
    }
    return shared;
  }

  // The encoders' last layers take in the centring and scaling of S, so zeros stand for the mean.
  void learn_specific() {
    SpecificStage stage(problem_, Random(random_.bits()), team_);
    train_stage(stage, "S");
    for (std::size_t v = 0; v < problem_.views(); ++v) {
      model_.views[v].specific = stage.encoders()[v].freeze();
    }
    const Buffer codes = encode_all(Representation::specific);
    const std::size_t code_dim = problem_.recipe.code_dim;
    for (std::size_t v = 0; v < problem_.views(); ++v) {
      const data::Spread spread =
          data::spread_of(codes.all().col_slice(v * code_dim, code_dim),
                          data::rows_in_any(problem_.data.tables, {&v, 1}, problem_.data.rows));
      const float gain =
          unit_variance_gain(spread.total_variance * static_cast<double>(problem_.views()));
      nn::Layer& last = model_.views[v].specific.layers.back();
      for (std::size_t j = 0; j < code_dim; ++j) {
        for (std::size_t i = 0; i < last.weights.rows(); ++i) last.weights[i][j] *= gain;
        last.bias[0][j] = gain * (last.bias[0][j] - spread.mean[j]);
      }
    }
  }

  void learn_bottleneck(ConstBlock shared) {
    const Buffer specific = encode_all(Representation::specific);
    BottleneckStage stage(problem_, shared, specific, Random(random_.bits()), team_);
    train_stage(stage, "Z");
    for (std::size_t v = 0; v < problem_.views(); ++v) {
      model_.views[v].bottleneck = stage.posterior().encoders()[v].freeze();
    }
  }

  [[nodiscard]] Buffer encode_all(Representation which) const {
    const data::Tables& tables = problem_.data.tables;
    return encode(model_, which, tables, data::row_range(0, tables.front().present.size()),
                  {.threads = run_.threads});
  }

  Problem problem_;
  const Run& run_;
  Team team_;
  Random random_;
  Model model_;
};

}  // namespace

Trained train(const data::TrainingData& data, const Recipe& recipe, const Run& run) {
  return Training(data, recipe, run).run();
}

}  // namespace manyview::embed
