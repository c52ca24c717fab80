// Streams sensor readings through a model, and carries on when a sensor dies.
//
//     monitor MODEL < READINGS
//
// A line holds each sensor's numbers in the model's order, with '|' between the sensors.
// A sensor that sent nothing is a missing view.

#include <cstdio>
#include <iostream>
#include <manyview/manyview.hpp>
#include <span>
#include <sstream>
#include <string>
#include <vector>

namespace {

// Leaves a reading empty unless it is whole, so a garbled one counts as missing too.
void parse(const std::string& line, const std::vector<manyview::ViewSchema>& sensors,
           std::vector<std::vector<float>>& readings) {
  std::istringstream fields(line);
  for (std::size_t s = 0; s < sensors.size(); ++s) {
    std::string field;
    std::getline(fields, field, '|');
    std::istringstream numbers(field);
    readings[s].clear();
    for (float number = 0; numbers >> number;) readings[s].push_back(number);
    if (readings[s].size() != sensors[s].width) readings[s].clear();
  }
}

void monitor(const manyview::Classifier& model) {
  manyview::Predictor predictor(model);
  const std::vector<manyview::ViewSchema>& sensors = model.views();
  std::vector<std::vector<float>> readings(sensors.size());
  std::vector<std::span<const float>> rows;
  for (std::string line; std::getline(std::cin, line);) {
    parse(line, sensors, readings);
    rows.assign(readings.begin(), readings.end());
    const manyview::Prediction answer = predictor.predict(rows);

    const char* state = answer.label ? model.classes()[*answer.label].c_str() : "unknown";
    std::printf("%-10s confidence %.4f", state, answer.confidence);
    for (std::size_t s = 0; s < sensors.size(); ++s) {
      if (answer.trust[s] >= 0.5F) continue;
      std::printf("  [%s %s]", sensors[s].name.c_str(), rows[s].empty() ? "silent" : "distrusted");
    }
    std::cout << '\n' << std::flush;
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw manyview::InputError("usage: monitor MODEL < READINGS");
  monitor(manyview::load_classifier(argv[1]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
