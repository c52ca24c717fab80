// bench_latency MODEL VIEW.npy...
// Prints the seconds that a row takes, one at a time and in bulk, as JSON.

#include <fmt/format.h>

#include "manyview/model_file.hpp"
#include "manyview/read.hpp"
#include "timing.hpp"

using namespace manyview;

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const Classifier model = load_classifier(argv[1]);
  const Cohort data = io::read_cohort({.views = {argv + 2, argv + argc}});
  const auto samples = static_cast<double>(data.size());

  Predictor predictor(model);
  std::vector<std::span<const float>> rows(data.views().size());
  const double one_by_one = seconds_for([&] {
    for (std::size_t i = 0; i < data.size(); ++i) {
      for (std::size_t v = 0; v < rows.size(); ++v) rows[v] = data.views()[v].values.row(i);
      (void)predictor.predict(rows);
    }
  });
  const double bulk = seconds_for([&] { (void)model.predict(data.views()); });
  fmt::print("{{\"row\": {}, \"bulk\": {}}}\n", one_by_one / samples, bulk / samples);
}
