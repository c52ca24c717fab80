#include "options/list.hpp"

#include <algorithm>
#include <bit>

#include "base/limits.hpp"
#include "options/bind.hpp"

namespace manyview::options {
namespace {

constexpr auto any_count = static_cast<double>(UINT64_MAX);
constexpr double most_dimensions = 4096;

Value count(std::uint64_t value) { return value; }

struct TrainingDefaults {
  std::size_t epochs = 0;
  Value learning_rate{};
  std::size_t batch_size = 128;
  std::size_t width = 256;
};

// What both methods have.
template <class Options>
List training_options(Options& o, const TrainingDefaults& defaults) {
  return {
      bind(o.seed, {.name = "seed",
                    .help = "Seed the random choices. The same seed gives the same model",
                    .most = any_count}),
      bind(o.epochs, {.name = "epochs",
                      .help = "Train each network for this many passes over the rows",
                      .least = 1,
                      .most = 1e6,
                      .fallback = count(defaults.epochs)}),
      bind(o.batch_size, {.name = "batch_size",
                          .help = "Give a network this many rows in each training step",
                          .least = 2,
                          .most = 1e9,
                          .fallback = count(defaults.batch_size)}),
      bind(o.learning_rate, {.name = "learning_rate",
                             .help = "Set the step size of the networks' optimiser, Adam",
                             .least = 1e-12,
                             .most = 1e38,
                             .fallback = defaults.learning_rate}),
      bind(o.hidden, {.name = "hidden",
                      .help = "Give each network hidden layers of these widths",
                      .least = 1,
                      .most = limits::layer_width,
                      .fallback = Counts{defaults.width}}),
  };
}

Option preset(Preset& member) {
  return bind(
      member,
      {.name = "preset",
       .help = "Choose 'paper' for the method as published, without the default's additions",
       .choices = {"default", "paper"}});
}

// Few rows need more passes to take enough steps; many rows need fewer.
std::size_t supervised_epochs(std::size_t rows) {
  return rows < 750 ? 80 : std::clamp<std::size_t>(1'000'000 / rows, 4, 40);
}

// With few rows for each column, a network finds little that is not linear. A narrow one is then as
// good, and smaller batches let it take as many steps in fewer passes. An embedding of unlabelled
// rows shares these widths, and needs them whole.
TrainingDefaults classifier_defaults(const ClassifierOptions& o, ClassifierSize size) {
  TrainingDefaults defaults{supervised_epochs(size.rows), 6e-3};
  if (size.is_mostly_unlabelled || size.rows >= 3000 || size.rows >= 6 * size.columns)
    return defaults;
  const std::size_t usual_batch = defaults.batch_size;
  const std::size_t least_batch = size.rows < 750 ? 32 : 64;
  defaults.batch_size = std::clamp(std::bit_ceil(size.classes), least_batch, usual_batch);
  defaults.width = 2 * defaults.batch_size;
  const auto steps = [&](std::size_t batch) {  // in one pass over a fold's rows
    return 1 + size.rows * 3 / 4 / std::clamp(batch, least_batch, usual_batch);
  };
  const std::size_t own_steps = steps(o.batch_size.value_or(defaults.batch_size));
  defaults.epochs = (defaults.epochs * steps(usual_batch) + own_steps - 1) / own_steps;
  return defaults;
}

Option panel(std::optional<std::size_t>& member) {
  return bind(member, {.name = "panel",
                       .help = "Choose this many columns, and use no others",
                       .least = 1,
                       .most = 5000});
}

Option coverage(double& member) {
  return bind(member, {.name = "coverage",
                       .help = "Make each set or interval wide enough to hold the truth this often",
                       .most = 1});
}

}  // namespace

List list(ClassifierOptions& o, ClassifierSize size) {
  const bool paper = o.preset == Preset::paper;
  // The paper cross-validates its learning rate.
  List all = training_options(o, paper ? TrainingDefaults{100} : classifier_defaults(o, size));
  all.insert(all.begin(), preset(o.preset));
  all.insert(
      all.end(),
      {bind(o.activation, {.name = "activation",
                           .help = "Turn a network's outputs into evidence with this function",
                           .choices = {"relu", "softplus", "exp"},
                           .fallback = paper ? "softplus" : "exp"}),
       bind(o.dissonance_weight,
            {.name = "dissonance_weight",
             .help = "Set how much training penalises evidence that is split between classes",
             .most = 1e6,
             .fallback = paper ? 1.0 : 0.0}),
       bind(o.kl_weight, {.name = "kl_weight",
                          .help = "Set how much training penalises evidence for wrong classes",
                          .most = 1e6,
                          .fallback = paper ? 1.0 : 0.0}),
       bind(o.class_weight, {.name = "class_weight",
                             .help = "Choose 'balanced' to make rare classes count as much as "
                                     "common ones, or give one class a weight",
                             .choices = {"none", "balanced"}}),
       bind(o.class_weights,
            {.name = "class_weights", .help = "CLASS", .least = 1e-9, .most = 1e9}),
       panel(o.panel)});
  return all;
}

List list(OutcomeOptions& o, std::size_t rows) {
  List all = training_options(o, {supervised_epochs(rows) / 2, 3e-3});
  all.push_back(panel(o.panel));
  return all;
}

List list(EmbedderOptions& o, std::size_t rows) {
  const bool paper = o.preset == Preset::paper;
  List all =
      training_options(o, {paper ? 40 : std::clamp<std::size_t>(100'000 / rows, 3, 40), 1e-3});
  all.insert(all.begin(), preset(o.preset));
  all.insert(
      all.end(),
      {bind(o.dim, {.name = "dim",
                    .help = "Give the embedding, Z, this many columns",
                    .least = 1,
                    .most = most_dimensions,
                    .fallback = count(64)}),
       bind(o.shared_dim, {.name = "shared_dim",
                           .help = "Give the code of what the views share, H, this many columns",
                           .least = 1,
                           .most = most_dimensions,
                           .fallback = count(32)}),
       bind(o.beta, {.name = "beta",
                     .help = "Set how much of a view's detail the embedding discards. A higher "
                             "value discards more",
                     .most = 1e6,
                     .fallback = 0.003}),
       bind(o.view_beta, {.name = "view_beta", .help = "VIEW", .most = 1e6})});
  return all;
}

List list(PredictOptions& o) { return {coverage(o.coverage)}; }

List list(EvaluationOptions& o) {
  return {bind(o.repeats, {.name = "repeats",
                           .help = "Repeat the cross-validation or the clustering this many times",
                           .least = 1,
                           .most = 1000}),
          bind(o.folds, {.name = "folds",
                         .help = "Split the samples into this many folds",
                         .least = 2,
                         .most = any_count}),
          coverage(o.coverage),
          bind(o.permutations,
               {.name = "permutations",
                .help = "Evaluate this many more times with shuffled outcomes, to get a p-value",
                .most = 1e6})};
}

List list(ExplainOptions& o) {
  return {bind(o.top, {.name = "top",
                       .help = "List this many columns for each class, or all of them for 0",
                       .most = any_count})};
}

List list(AuditOptions& o) {
  return {bind(o.seed, {.name = "seed",
                        .help = "Seed the random choices. The same seed gives the same result",
                        .most = any_count})};
}

}  // namespace manyview::options
