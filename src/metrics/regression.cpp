#include "metrics/regression.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/cholesky.hpp"

namespace manyview::metrics {
namespace {

constexpr double ridge = 1e-3;

// The log-likelihood's derivatives at some scores: its residuals, and minus its Hessian.
struct Derivatives {
  Numbers residuals;
  std::vector<Numbers> information;

  void add_square(const Numbers& x, double weight) {
    for (std::size_t a = 0; a < x.size(); ++a) {
      for (std::size_t b = 0; b < x.size(); ++b) information[a][b] += weight * x[a] * x[b];
    }
  }
};

// Each event's risk set is the rows that were followed at least as long. Returns their
// expectations.
Numbers expected_events(const Response& response, const Rows& rows, const std::vector<Numbers>& x,
                        const Numbers& scores, Derivatives& out) {
  const auto time = [&](std::size_t i) { return response.values[rows[i]]; };
  Rows order = row_range(0, rows.size());
  std::ranges::stable_sort(order, std::greater(), time);
  Numbers risks(rows.size()), steps(rows.size()), sums(out.information.size());
  double at_risk = 0, events = 0;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    const std::size_t i = order[rank];
    at_risk += risks[i] = std::exp(std::clamp(scores[i], -200.0, 200.0));
    events += response.events[rows[i]];
    for (std::size_t a = 0; a < sums.size(); ++a) sums[a] += risks[i] * x[i][a];
    if (rank + 1 < order.size() && time(order[rank + 1]) == time(i)) continue;
    steps[rank] = events / at_risk;
    out.add_square(sums, -events / (at_risk * at_risk));
    events = 0;
  }
  double hazard = 0;
  for (std::size_t rank = order.size(); rank-- > 0;) risks[order[rank]] *= hazard += steps[rank];
  return risks;
}

Derivatives derivatives_at(const Numbers& slopes, const Response& response, const Rows& rows,
                           const std::vector<Numbers>& x) {
  using enum Response::Family;
  Derivatives out{Numbers(rows.size()), std::vector(slopes.size(), Numbers(slopes.size()))};
  Numbers expected(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    expected[i] = std::inner_product(slopes.begin(), slopes.end(), x[i].begin(), 0.0);
  if (response.family == cox) expected = expected_events(response, rows, x, expected, out);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double mean =
        response.family == logistic ? 1 / (1 + std::exp(-expected[i])) : expected[i];
    out.residuals[i] = (response.family == cox ? response.events : response.values)[rows[i]] - mean;
    out.add_square(x[i], response.family == logistic ? mean * (1 - mean)
                         : response.family == cox    ? mean
                                                     : 1);
  }
  return out;
}

}  // namespace

Regression regress(const Response& response, const Rows& rows, std::vector<Numbers> columns) {
  const std::size_t given = columns.size();
  if (response.family != Response::Family::cox) columns.emplace_back(rows.size(), 1);
  std::vector x(rows.size(), Numbers(columns.size()));
  for (std::size_t a = 0; a < columns.size(); ++a) {
    for (std::size_t i = 0; i < rows.size(); ++i) x[i][a] = columns[a][i];
  }
  const bool is_linear = response.family == Response::Family::linear;
  const double penalty = is_linear ? 1e-6 : ridge;
  Numbers slopes(columns.size());
  Derivatives at = derivatives_at(slopes, response, rows, x);
  double variance = NAN;
  for (int step = 0; step < (is_linear ? 3 : 50) && !slopes.empty(); ++step) {  // Newton's method
    // The second column becomes one of the inverse information.
    Buffer information(slopes.size(), slopes.size()), move(slopes.size(), 2);
    if (given > 0) move[given - 1][1] = 1;
    for (std::size_t a = 0; a < slopes.size(); ++a) {
      std::ranges::copy(at.information[a], information[a]);
      information[a][a] += static_cast<float>(penalty + 1e-5 * at.information[a][a]);
      move[a][0] = static_cast<float>(std::inner_product(columns[a].begin(), columns[a].end(),
                                                         at.residuals.begin(),
                                                         a < given ? -penalty * slopes[a] : 0));
    }
    if (!linalg::solve_positive_definite(information, move)) break;
    if (given > 0) variance = move[given - 1][1];
    double longest = 0;
    for (std::size_t a = 0; a < slopes.size(); ++a)
      longest = std::max<double>(longest, std::abs(move[a][0]));
    for (std::size_t a = 0; a < slopes.size(); ++a)
      slopes[a] += move[a][0] / (is_linear ? 1 : std::max(longest, 1.0));
    at = derivatives_at(slopes, response, rows, x);
    if (!is_linear && longest < 1e-6) break;
  }
  if (is_linear) {
    variance *=
        std::inner_product(at.residuals.begin(), at.residuals.end(), at.residuals.begin(), 0.0) /
        (static_cast<double>(rows.size()) - static_cast<double>(slopes.size()));
  }
  slopes.resize(given);
  return {std::move(slopes), std::move(at.residuals), std::sqrt(variance)};
}

}  // namespace manyview::metrics
