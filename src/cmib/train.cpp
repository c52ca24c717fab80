#include "cmib/train.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/messages.hpp"
#include "cmib/bottleneck_stage.hpp"
#include "cmib/encoder.hpp"
#include "cmib/neighbour_stage.hpp"
#include "cmib/samples.hpp"
#include "cmib/shared_stage.hpp"
#include "cmib/specific_stage.hpp"
#include "cmib/variance.hpp"
#include "cmib/view_weights.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/points.hpp"

namespace manyview::cmib {
namespace {

float unit_variance_gain(double total_variance) {
  return total_variance > 1e-12 ? static_cast<float>(1 / std::sqrt(total_variance)) : 0;
}

class Training {
 public:
  Training(const Problem& problem, Trained& trained, const Run& run)
      : problem_(problem),
        inputs_(trained.inputs),
        run_(run),
        workers_(std::min(thread_count(run), nn::useful_threads(problem_.views()))),
        random_(problem.recipe.options.seed),
        model_(trained.model) {
    for (const features::Features& features : problem_.features)
      model_.views.push_back({features, {}, {}});
  }

  // Returns H.
  Buffer run() && {
    Buffer shared = learn_shared();
    learn_specific();
    learn_bottleneck(shared);
    if (problem_.recipe.refine) learn_refiner();
    return shared;
  }

 private:
  template <class Stage>
  void train_stage(Stage& stage, const std::string& name) {
    train_stage(stage, name, problem_.data.rows, problem_.recipe.schedule());
  }

  template <class Stage>
  void train_stage(Stage& stage, const std::string& name, const Rows& rows,
                   const nn::Schedule& schedule) {
    Monitor monitor(run_, "learning " + name, 1);
    model_.curves.push_back(
        {name, nn::train(rows, schedule, Random(random_.bits()), {monitor, 1},
                         [&](const nn::Step& step) { return stage.step(step); })});
  }

  // H, centred and with a total variance of 1.
  Buffer learn_shared() {
    SharedStage stage(problem_, Random(random_.bits()), workers_);
    train_stage(stage, "H");
    Buffer shared = std::move(stage.shared().value);
    const linalg::Spread spread = linalg::spread_of(shared, problem_.data.rows);
    const float gain = unit_variance_gain(spread.total_variance);
    for (const std::size_t row : problem_.data.rows) {
      for (std::size_t j = 0; j < shared.cols(); ++j)
        shared[row][j] = gain * (shared[row][j] - spread.mean[j]);
    }
    return shared;
  }

  // The encoders' last layers take in the centring and scaling of S, so zeros stand for the mean.
  void learn_specific() {
    SpecificStage stage(problem_, Random(random_.bits()), workers_);
    train_stage(stage, "S");
    for (std::size_t v = 0; v < problem_.views(); ++v) {
      model_.views[v].specific = stage.encoders()[v].freeze();
    }
    const Buffer codes = encode_all(Representation::specific);
    const std::size_t code_dim = problem_.recipe.code_dim;
    const double all_weights = std::reduce(problem_.weights.begin(), problem_.weights.end());
    for (std::size_t v = 0; v < problem_.views(); ++v) {
      const linalg::Spread spread = linalg::spread_of(
          codes.all().col_slice(v * code_dim, code_dim),
          dataset::rows_in_any(problem_.data.tables, {&v, 1}, problem_.data.rows));
      const float gain =
          unit_variance_gain(spread.total_variance * (all_weights / problem_.weights[v]));
      nn::Layer& last = model_.views[v].specific.layers.back();
      for (std::size_t j = 0; j < code_dim; ++j) {
        for (std::size_t i = 0; i < last.weights.rows(); ++i) last.weights[i][j] *= gain;
        last.bias[0][j] = gain * (last.bias[0][j] - spread.mean[j]);
      }
    }
  }

  void summarise(ConstBlock specific) {
    workers_.run(problem_.views(), [&](std::size_t v, std::size_t) {
      const VarianceParts parts = split_variance(problem_, specific, v);
      const double kept =
          model_.components.empty() ? 1 : model_.components[v].projection.kept_variance();
      model_.summary[v].shared_variance = kept * parts.shared;
      model_.summary[v].own_variance = kept * parts.own;
    });
  }

  void learn_bottleneck(ConstBlock shared) {
    const Buffer specific = encode_all(Representation::specific);
    summarise(specific);
    BottleneckStage stage(problem_, shared, specific, Random(random_.bits()), workers_);
    train_stage(stage, "Z");
    for (std::size_t v = 0; v < problem_.views(); ++v) {
      model_.views[v].bottleneck = stage.posterior().encoders()[v].freeze();
    }
  }

  // For each training row, 1 for the views that it keeps: each with even odds, and at least one.
  Buffer thin_views() {
    Buffer kept(problem_.data.rows.size(), problem_.views());
    for (std::size_t i = 0; i < kept.rows(); ++i) {
      while (std::ranges::count(kept.row(i), 1.0F) == 0) {
        for (std::size_t v = 0; v < kept.cols(); ++v) {
          if (problem_.data.tables[v].has(problem_.data.rows[i]) && random_.uniform() < 0.5F)
            kept[i][v] = 1;
        }
      }
    }
    return kept;
  }

  void learn_refiner() {
    const Recipe& recipe = problem_.recipe;
    Refiner refiner;
    const auto whitened = [&](ConstBlock view_trust) {
      const Buffer z =
          encode(model_, Representation::bottleneck, inputs_, problem_.data.rows, run_, view_trust);
      if (view_trust.rows == 0) refiner.whitening = Refiner::fit_whitening(z, random_);
      Buffer points(z.rows(), z.cols());
      refiner.whiten(z, points);
      return points;
    };
    const Buffer points = whitened({});
    const Buffer thinned = whitened(thin_views());
    const std::size_t count = points.rows();
    const linalg::Neighbours neighbours = linalg::find_neighbours(points, recipe.neighbours, run_);
    NeighbourStage stage(recipe, points, thinned, neighbours, Random(random_.bits()), workers_);
    train_stage(stage, "neighbours", row_range(0, count), recipe.refiner_schedule(count));
    refiner.head = stage.head().freeze();
    model_.refiner = std::move(refiner);
  }

  [[nodiscard]] Buffer encode_all(Representation which) const {
    return encode(model_, which, inputs_, {.threads = run_.threads});
  }

  const Problem& problem_;
  const Inputs& inputs_;
  const Run& run_;
  ThreadPool workers_;
  Random random_;
  Model& model_;
};

// Each view's components get a mean square of its weight over the greatest, which is then also how
// much its reconstruction counts.
Problem problem_of_components(const dataset::TrainingData& data, const Recipe& recipe, Model& model,
                              const Inputs& inputs) {
  std::vector<double> weights = weigh_views(model, inputs);
  const double greatest = std::ranges::max(weights);
  std::vector<features::Features> features;
  for (std::size_t v = 0; v < weights.size(); ++v) {
    model.summary[v].weight = weights[v];
    weights[v] /= greatest;
    const std::vector<float>& variances = model.components[v].variances;
    const float gain = unit_variance_gain(kernels::sum(variances) /
                                          (weights[v] * static_cast<double>(variances.size())));
    features.push_back({{{v, features::Scaler::uniform(variances.size(), gain)}}});
  }
  return {data, recipe, std::move(features), std::move(weights)};
}

}  // namespace

dataset::TrainingData prepare(const Views& views) {
  dataset::TrainingData data = dataset::prepare_training(views);
  dataset::compress_sparse_views(data);
  return data;
}

Trained train(const dataset::TrainingData& data, const EmbedderOptions& options, const Run& run,
              const SampleInfo& samples) {
  const Recipe recipe = make_recipe(options, data);
  Trained trained;
  Model& model = trained.model;
  model.schema = data.schema;
  model.options = recipe.options;
  for (const ViewSchema& view : data.schema) model.summary.push_back({view.name});
  if (!recipe.project) {
    if (!samples.batches.empty()) {
      refuse("the preset 'paper' does not correct for batches; use the default preset");
    }
    trained.inputs = {data.tables};
    trained.shared = Training(Problem(data, recipe), trained, run).run();
    return trained;
  }
  trained.inputs = learn_inputs(model, data, samples, run);
  const dataset::TrainingData components{
      data.schema, trained.inputs.tables, {}, trained.inputs.sound_rows()};
  const Problem problem = problem_of_components(components, recipe, model, trained.inputs);
  trained.shared = Training(problem, trained, run).run();
  return trained;
}

void report_inputs(const Trained& trained, const SampleInfo& samples, const Run& run) {
  for (std::size_t v = 0; v < trained.model.components.size(); ++v) {
    const std::string& name = trained.model.schema[v].name;
    if (trained.model.components[v].projection.scale().logs_counts()) {
      note(run, "view '{}' looks like counts, so its values are logged", name);
    }
    if (const Rows& wild = trained.inputs.wild[v]; !wild.empty()) {
      warn(run,
           "view '{}' is learnt without {}, whose values lie far outside all the others; check "
           "their units and scale",
           name, name_rows(samples, wild));
    }
  }
}

}  // namespace manyview::cmib
