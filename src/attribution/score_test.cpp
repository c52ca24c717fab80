#include "attribution/score_test.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

#include "kernels/matmul.hpp"
#include "metrics/metric.hpp"

namespace manyview::attribution {
namespace {

double squares_by_group(const Numbers& x, const Numbers& r, std::span<const int> groups) {
  std::map<int, double> sums;
  for (std::size_t i = 0; i < groups.size(); ++i) sums[groups[i]] += x[i] * r[i];
  double squares = 0;
  for (const auto& [group, sum] : sums) squares += sum * sum;
  return squares;
}

// Centred where both are known, or it would tell who has them.
Numbers centred_product(Numbers a, const Numbers& b) {
  metrics::Mean mean;
  for (std::size_t i = 0; i < a.size(); ++i) {
    a[i] *= b[i];
    if (!std::isnan(a[i])) mean.add(a[i]);
  }
  for (double& x : a) x = std::isnan(x) ? 0 : x - mean.sum / mean.count;
  return a;
}

// Σᵢ (xᵢⱼ xᵢₖ rᵢ)^power for all pairs of columns.
Buffer pair_sums(std::span<const Numbers> columns, const Numbers& r, int power) {
  Buffer x(r.size(), columns.size()), weighted = x, sums(columns.size(), columns.size());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (std::size_t i = 0; i < columns[j].size(); ++i) {
      const double cell = std::isnan(columns[j][i]) ? 0 : columns[j][i];
      x[i][j] = static_cast<float>(power == 1 ? cell : cell * cell);
      weighted[i][j] = x[i][j] * static_cast<float>(power == 1 ? r[i] : r[i] * r[i]);
    }
  }
  kernels::multiply_transposed(weighted, x, sums);
  return sums;
}

}  // namespace

Numbers testable_ranks(const Numbers& cells) {
  constexpr std::ptrdiff_t least_rows = 8, least_carriers = 3;
  Numbers known = cells;
  std::erase_if(known, [](double x) { return std::isnan(x); });
  if (std::ssize(known) < least_rows) return {};
  const auto middle = known.begin() + std::ssize(known) / 2;
  std::ranges::nth_element(known, middle);
  if (std::ssize(known) - std::ranges::count(known, *middle) < least_carriers) return {};
  return metrics::centred_ranks(cells);
}

// The variance of the score Σ x r is that under permutation, or that of the groups' own sums if
// greater. With a rare level and a rare class the score is skewed, which Wilson and Hilferty's cube
// root allows for.
double Tested::p_value(const Numbers& x, std::size_t response) const {
  const Numbers& r = residuals[response];
  const auto count = static_cast<double>(x.size());
  const double variance =
      dot(x, x) * dot(r, r) / (count - 1 - static_cast<double>(adjusted.basis().size()));
  if (!(variance > 1e-24 * dot(r, r))) return NAN;
  double x_cubes = 0, r_cubes = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    x_cubes += x[i] * x[i] * x[i];
    r_cubes += r[i] * r[i] * r[i];
  }
  const double score = dot(x, r);
  const double skew =
      std::copysign(1.0, score) * x_cubes * r_cubes / (count * std::pow(variance, 1.5));
  double z = std::abs(score) / std::sqrt(std::max(variance, squares_by_group(x, r, groups)));
  if (skew > 1e-6) z = std::min(z, 6 / skew * (std::cbrt(1 + skew * z / 2) - 1) + skew / 6);
  return std::erfc(z / std::numbers::sqrt2);
}

double Tested::design_effect(const Numbers& x, std::size_t response) const {
  const Numbers& r = residuals[response];
  double alone = 0;
  for (std::size_t i = 0; i < x.size(); ++i) alone += std::pow(x[i] * r[i], 2);
  return std::max(1.0, squares_by_group(x, r, groups) / alone);
}

std::vector<Interaction> interactions(Tested tested, std::vector<Numbers> columns) {
  // A column's own effect makes its products' variance uneven, which the rows' own sums allow for.
  if (tested.groups.empty()) {
    tested.groups.resize(tested.rows.size());
    std::iota(tested.groups.begin(), tested.groups.end(), 0);
  }
  for (Numbers& column : columns) {
    Numbers ranks = testable_ranks(column);
    if (!ranks.empty()) ranks = tested.adjusted.of(ranks);
    for (std::size_t i = 0; i < ranks.size(); ++i)
      ranks[i] = std::isnan(column[i]) ? NAN : ranks[i];
    column = std::move(ranks);
  }
  std::vector<Interaction> found(columns.size());
  const Rows responses = tested.responses();
  for (const std::size_t response : responses) {
    Numbers r = tested.residuals[response];
    const double length = std::sqrt(dot(r, r));
    for (double& x : r) x /= length;
    const Buffer scores = pair_sums(columns, r, 1), variances = pair_sums(columns, r, 2);
    const Rows all = row_range(0, columns.size());
    for (const std::size_t j : all) {
      const std::size_t partner = std::ranges::max(all, {}, [&](std::size_t k) {
        return scores[j][k] * scores[j][k] / (variances[j][k] + 1e-30F);
      });
      if (columns[j].empty() || columns[partner].empty()) continue;
      const double p_value =
          tested.p_value(tested.adjusted.of(centred_product(columns[j], columns[partner])),
                         response) *
          static_cast<double>(columns.size() * responses.size());
      if (!std::isnan(p_value) && !(found[j].p_value <= p_value))
        found[j] = {partner, std::min(p_value, 1.0)};
    }
  }
  return found;
}

}  // namespace manyview::attribution
