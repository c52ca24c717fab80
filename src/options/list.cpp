#include "options/list.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "options/bind.hpp"

namespace manyview::options {
namespace {

constexpr auto any_count = static_cast<double>(UINT64_MAX);
constexpr double most_dimensions = 4096;

Value count(std::uint64_t value) { return value; }

struct TrainingDefaults {
  Value epochs{}, learning_rate{}, batch_size{}, hidden{};
};

Option seed(std::uint64_t& member) {
  return bind(member, {.name = "seed",
                       .help = "Seed the random choices. The same seed gives the same result",
                       .most = any_count});
}

// What both methods have.
template <class Options>
List training_options(Options& o, const TrainingDefaults& defaults) {
  return {
      bind(o.preset,
           {.name = "preset",
            .help = "Choose 'paper' for the method as published, without the default's additions",
            .choices = {"default", "paper"}}),
      seed(o.seed),
      bind(o.epochs, {.name = "epochs",
                      .help = "Train each network for this many passes over the rows",
                      .least = 1,
                      .most = 1e6,
                      .fallback = defaults.epochs}),
      bind(o.batch_size, {.name = "batch_size",
                          .help = "Give a network this many rows in each training step",
                          .least = 2,
                          .most = 1e9,
                          .fallback = defaults.batch_size}),
      bind(o.learning_rate, {.name = "learning_rate",
                             .help = "Set the step size of the networks' optimiser, Adam",
                             .least = 1e-12,
                             .most = 1e38,
                             .fallback = defaults.learning_rate}),
      bind(o.hidden, {.name = "hidden",
                      .help = "Give each network hidden layers of these widths",
                      .least = 1,
                      .most = limits::layer_width,
                      .fallback = defaults.hidden}),
  };
}

Option coverage(double& member) {
  return bind(member, {.name = "coverage",
                       .help = "Make each set or interval wide enough to hold the truth this often",
                       .most = 1});
}

}  // namespace

// The networks' defaults depend on the cohort's size, and are in supervised/recipe.cpp.
List list(TrainOptions& o) {
  const bool paper = o.preset == Preset::paper;
  List all = training_options(o, {});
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
       bind(o.class_weight.balanced,
            {.name = "class_weight",
             .help = "Choose 'balanced' to make rare classes count as much as "
                     "common ones, or give one class a weight",
             .choices = {"none", "balanced"}}),
       bind(o.class_weight.by_class,
            {.name = "class_weights", .help = "CLASS", .least = 1e-9, .most = 1e9}),
       bind(o.panel, {.name = "panel",
                      .help = "Choose this many columns, and use no others",
                      .least = 1,
                      .most = 5000}),
       bind(o.require, {.name = "require",
                        .help = "Start the panel with these columns, as VIEW=COLUMN,COLUMN"}),
       bind(o.experts, {.name = "experts",
                        .help = "Try only these kinds of expert, whatever the size of the data: "
                                "linear, network, kernel, discriminant or trees"})});
  return all;
}

List list(TrainOptions& o, const Task& task) {
  List all = list(o);
  std::erase_if(all, [&](const Option& option) { return task.refers(option.name) != nullptr; });
  return all;
}

List list(EmbedderOptions& o) { return list(o, 1); }

List list(EmbedderOptions& o, std::size_t rows) {
  const std::size_t epochs =
      o.preset == Preset::paper ? 40 : std::clamp<std::size_t>(100'000 / rows, 3, 40);
  List all = training_options(o, {count(epochs), 1e-3, count(128), Counts{256}});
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

List list(PredictOptions& o) {
  return {coverage(o.coverage),
          bind(o.times,
               {.name = "times",
                .help = "For survival, also give the chance of no event by each of these times"})};
}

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
                       .most = any_count}),
          bind(o.fdr, {.name = "fdr",
                       .help = "With outcomes, list only the columns that pass this false "
                               "discovery rate. 1 lists all",
                       .most = 1})};
}

List list(AuditOptions& o) { return {seed(o.seed)}; }
List list(ImputerOptions& o) { return {seed(o.seed)}; }

List list(FactorOptions& o) {
  return {seed(o.seed), bind(o.factors, {.name = "factors", .least = 1, .most = 200})};
}

template <class Options>
void require_own(Options options, const Task& task) {
  Options untouched;
  const List defaults = list(untouched);
  for (std::size_t at = 0; const Option& option : list(options)) {
    const Task* other = task.refers(option.name);
    if (option.get() == defaults[at++].get() || other == nullptr) continue;
    refuse("the option '{}' is for the task '{}'; leave it unset", option.name, other->name);
  }
}

template void require_own(TrainOptions options, const Task& task);
template void require_own(PredictOptions options, const Task& task);

}  // namespace manyview::options
