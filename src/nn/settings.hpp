#pragma once

#include <array>
#include <string_view>

#include "base/limits.hpp"
#include "manyview/options.hpp"
#include "store/archive.hpp"

// The settings that the options of both methods share.
namespace manyview {

void save(const TrainingCurve& curve, const store::Writer& out);

namespace nn {

inline constexpr std::array preset_names = {"default", "paper"};

/// Gives a setting its preset's value, unless the user set it.
template <class T, class Value>
void fill(std::optional<T>& setting, Value value) {
  if (!setting) setting = value;
}

/// Refuses a setting outside [least, most], by its name in words.
void require_range(std::string_view name, double value, double least, double most);

[[nodiscard]] TrainingCurve load_curve(const store::Reader& in);

/// `options` has its preset's values filled in, but perhaps for the learning rate.
template <class Options>
void check_settings(const Options& options) {
  require_range("the number of epochs", static_cast<double>(*options.epochs), 1, 1e6);
  require_range("the batch size", static_cast<double>(*options.batch_size), 2, 1e9);
  if (options.learning_rate)
    require_range("the learning rate", *options.learning_rate, 1e-12, 1e38);
  for (const std::size_t width : options.hidden) {
    require_range("the width of a hidden layer", static_cast<double>(width), 1,
                  limits::layer_width);
  }
}

template <class Options>
void save_settings(const Options& options, const store::Writer& out) {
  out.set("preset", preset_names[static_cast<std::size_t>(options.preset)]);
  out.count("seed", options.seed);
  out.count("epochs", *options.epochs);
  out.count("batch_size", *options.batch_size);
  out.set("learning_rate", *options.learning_rate);
  out.counts("hidden", options.hidden);
}

template <class Options>
[[nodiscard]] Options load_settings(const store::Reader& in) {
  return {.preset = in.choice<Preset>("preset", preset_names),
          .seed = in.count("seed"),
          .epochs = in.count("epochs"),
          .batch_size = in.count("batch_size"),
          .learning_rate = in.number("learning_rate"),
          .hidden = in.counts("hidden")};
}

}  // namespace nn
}  // namespace manyview
