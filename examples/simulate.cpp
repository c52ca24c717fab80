// Trains a model on a made-up pump with three sensors, then prints readings for `monitor`.
//
//     simulate MODEL > READINGS
//
// The pump goes through its three states three times: first with every sensor working, then with
// the microphone dead, then with the thermometer gone wild as well.

#include <array>
#include <cmath>
#include <iostream>
#include <manyview/manyview.hpp>
#include <random>
#include <vector>

namespace {

constexpr std::array states = {"healthy", "worn", "cavitating"};
constexpr std::array sensors = {"vibration", "microphone", "thermometer"};
constexpr std::size_t microphone = 1;
constexpr std::size_t thermometer = 2;
constexpr std::size_t width = 8;

// Each state leaves its own wave on each sensor, under some noise.
float measure(std::size_t state, std::size_t sensor, std::size_t channel) {
  static std::mt19937 random;
  const auto phase = static_cast<float>((state + 1) * (channel + sensor + 1));
  return std::sin(phase) + std::normal_distribution(0.0F, 0.4F)(random);
}

manyview::Classifier train() {
  constexpr std::size_t rows = 600;
  manyview::Labels labels;
  for (std::size_t row = 0; row < rows; ++row) labels.emplace_back(states[row % states.size()]);
  manyview::Views views;
  for (std::size_t sensor = 0; sensor < sensors.size(); ++sensor) {
    std::vector<float> values(rows * width);
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = measure(i / width % states.size(), sensor, i % width);
    }
    views.push_back({.name = sensors[sensor], .values = {rows, width, std::move(values)}});
  }
  return manyview::Classifier::train(views, labels, {.seed = 1, .hidden = {32}});
}

void print_reading(std::size_t state, int failures) {
  for (std::size_t sensor = 0; sensor < sensors.size(); ++sensor) {
    const bool dead = sensor == microphone && failures >= 1;
    const float gain = sensor == thermometer && failures >= 2 ? 50 : 1;
    for (std::size_t channel = 0; channel < width && !dead; ++channel) {
      std::cout << gain * measure(state, sensor, channel) << ' ';
    }
    std::cout << (sensor + 1 < sensors.size() ? "| " : "\n");
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw manyview::InputError("usage: simulate MODEL > READINGS");
  manyview::save(train(), argv[1]);
  for (int failures = 0; failures <= 2; ++failures) {
    for (std::size_t state = 0; state < states.size(); ++state) print_reading(state, failures);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
