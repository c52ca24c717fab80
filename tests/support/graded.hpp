#pragma once

#include <algorithm>
#include <cmath>

#include "manyview/outcomes.hpp"
#include "support/planted.hpp"

namespace manyview::testing {

/// Three views of noise. The `signal` is the first column of "strong" plus half that of "weak".
struct Graded {
  Views views;
  std::vector<double> signal;
  std::vector<double> values;        ///< The signal plus noise of standard deviation 0.3.
  std::vector<FollowUp> follow_ups;  ///< The hazard is e^signal / 10. Times are whole numbers.

  Graded(std::size_t rows, std::uint64_t seed)
      : views{planted_view("strong", rows, 5, 0, Random(seed).fork(0)),
              planted_view("weak", rows, 8, 0, Random(seed).fork(1)),
              planted_view("junk", rows, 30, 0, Random(seed).fork(2))} {
    Random random = Random(seed).fork(3);
    for (std::size_t i = 0; i < rows; ++i) {
      signal.push_back(views[0].values.row(i)[0] + views[1].values.row(i)[0] / 2);
      values.push_back(signal[i] + 0.3 * random.normal());
      const double event = std::ceil(-10 * std::log(1 - random.uniform()) / std::exp(signal[i]));
      const double end = std::ceil(30 * random.uniform());
      follow_ups.push_back({std::min(event, end), event <= end});
    }
  }

  [[nodiscard]] SampleInfo measured() const { return {.task = "regress", .values = values}; }

  [[nodiscard]] SampleInfo followed() const {
    SampleInfo info{.task = "survival"};
    for (const auto [time, event] : follow_ups) {
      info.values.push_back(time);
      info.statuses.emplace_back(event ? "1" : "0");
    }
    return info;
  }
};

/// The mean of `measure(answer, row)`.
template <class Measure>
double mean_over(const Predictions& answers, const Measure& measure) {
  double sum = 0;
  for (std::size_t i = 0; i < answers.size(); ++i) sum += measure(answers[i], i);
  return sum / static_cast<double>(answers.size());
}

}  // namespace manyview::testing
