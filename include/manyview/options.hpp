#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace manyview {

/// `recommended` is what the command line and Python call "default".
enum class Preset { recommended, paper };

/// What turns a network's output into evidence.
enum class Activation { relu, softplus, exp };

struct ClassWeight {
  bool balanced = false;  ///< Makes each class count alike, however rare.
  /// How much a row of each named class counts, on top of that. Other classes count 1.
  std::map<std::string, double> by_class{};
};

/// For a model of any outcome. A setting left empty is chosen by the preset and the cohort's size.
struct TrainOptions {
  Preset preset = Preset::recommended;  ///< For classes.
  std::uint64_t seed = 0;
  std::optional<std::size_t> epochs{};
  std::optional<std::size_t> batch_size{};
  std::optional<double> learning_rate{};
  std::vector<std::size_t> hidden{};          ///< The widths of the hidden layers.
  std::optional<Activation> activation{};     ///< For classes.
  std::optional<double> dissonance_weight{};  ///< For classes.
  std::optional<double> kl_weight{};          ///< For classes.
  ClassWeight class_weight{};                 ///< For classes.
  std::optional<std::size_t> panel{};  ///< Keeps only this many columns, of all views together.
  /// The kinds of expert to try: "linear", "network", "kernel", "discriminant" or "trees".
  std::vector<std::string> experts{};
  /// Columns that the `panel` must have, as "VIEW=COLUMN". A bare column is of the view before it.
  std::vector<std::string> require{};
};

struct PredictOptions {
  double coverage = 0.9;  ///< How often a prediction set or an interval should hold the truth.
  /// For survival: a table gets the chance of no event by each, under the time as it is spelt here.
  std::vector<std::string> times{};
};

/// A setting left empty takes its preset's value.
struct EmbedderOptions {
  Preset preset = Preset::recommended;
  std::uint64_t seed = 0;
  std::optional<std::size_t> epochs{};  ///< Of each stage.
  std::optional<std::size_t> batch_size{};
  std::optional<double> learning_rate{};
  std::vector<std::size_t> hidden{};          ///< The widths of the hidden layers.
  std::optional<std::size_t> dim{};           ///< Of Z.
  std::optional<std::size_t> shared_dim{};    ///< Of H.
  std::optional<double> beta{};               ///< How hard the bottleneck squeezes each view.
  std::map<std::string, double> view_beta{};  ///< Overrides `beta` for the views that it names.
};

}  // namespace manyview
