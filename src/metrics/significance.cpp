#include "metrics/significance.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "linalg/cholesky.hpp"

namespace manyview::metrics {

double dot(const Numbers& a, const Numbers& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

Numbers centred_ranks(const Numbers& cells) {
  std::vector<std::pair<double, std::size_t>> known;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!std::isnan(cells[i])) known.emplace_back(cells[i], i);
  }
  std::ranges::sort(known);
  Numbers ranks(cells.size());
  for (std::size_t first = 0, last = 0; first < known.size(); first = last) {
    while (last < known.size() && known[last].first == known[first].first) ++last;
    const double rank = static_cast<double>(first + last) / static_cast<double>(2 * known.size());
    for (std::size_t i = first; i < last; ++i) ranks[known[i].second] = rank - 0.5;
  }
  return ranks;
}

double rank_correlation(Numbers a, Numbers b) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i] + b[i])) a[i] = b[i] = NAN;
  }
  a = centred_ranks(a);
  b = centred_ranks(b);
  return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

// Q(k + 2) = Q(k) + (x / 2)^(k / 2) e^(−x / 2) / Γ(k / 2 + 1)
double chi_square_tail(double x, std::size_t freedom) {
  const bool odd = freedom % 2 == 1;
  double tail = odd ? std::erfc(std::sqrt(x / 2)) : 0;
  double log_term = (odd ? std::log(2 * x / std::numbers::pi) / 2 : 0) - x / 2;
  for (std::size_t k = freedom % 2; k < freedom; k += 2) {
    tail += std::exp(log_term);
    log_term += std::log(x / static_cast<double>(k + 2));
  }
  return std::min(tail, 1.0);
}

// Given its risk set, each time's events fall on the groups by the hypergeometric law.
double log_rank(std::span<const std::vector<FollowUp>> groups) {
  std::vector<std::pair<FollowUp, std::size_t>> all;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    for (const FollowUp one : groups[g]) all.emplace_back(one, g);
  }
  std::ranges::sort(all, std::greater(), [](const auto& one) { return one.first.time; });
  Numbers at_risk(groups.size()), excess(groups.size());
  std::vector covariance(groups.size(), excess);
  double events = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto [one, group] = all[i];
    ++at_risk[group];
    excess[group] += one.event ? 1 : 0;
    events += one.event ? 1 : 0;
    if (events == 0 || (i + 1 < all.size() && all[i + 1].first.time == one.time)) continue;
    const auto total = static_cast<double>(i + 1);
    const double spread = events * (total - events) / std::max(total - 1, 1.0);
    for (std::size_t g = 0; g < groups.size(); ++g) {
      const double share = at_risk[g] / total;
      excess[g] -= events * share;
      for (std::size_t h = 0; h < groups.size(); ++h)
        covariance[g][h] += spread * share * ((g == h ? 1 : 0) - at_risk[h] / total);
    }
    events = 0;
  }
  Rows free = row_range(0, groups.size());
  std::erase_if(free, [&](std::size_t g) { return !(covariance[g][g] > 0); });
  if (free.size() < 2) return NAN;
  free.pop_back();  // the excesses sum to 0
  Buffer matrix(free.size(), free.size()), solved(free.size(), 1);
  for (std::size_t a = 0; a < free.size(); ++a) {
    std::ranges::copy(items_at<double>(covariance[free[a]], free), matrix[a]);
    solved[a][0] = static_cast<float>(excess[free[a]]);
  }
  if (!linalg::solve_positive_definite(matrix, solved)) return NAN;
  double statistic = 0;
  for (std::size_t a = 0; a < free.size(); ++a) statistic += excess[free[a]] * solved[a][0];
  return chi_square_tail(statistic, free.size());
}

Numbers q_values(const Numbers& p_values) {
  Rows order = row_range(0, p_values.size());
  std::erase_if(order, [&](std::size_t i) { return std::isnan(p_values[i]); });
  std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
  Numbers found = p_values;
  double least = 1;
  for (std::size_t rank = order.size(); rank > 0; --rank) {
    double& q = found[order[rank - 1]];
    q = least = std::min(least, q * static_cast<double>(order.size()) / static_cast<double>(rank));
  }
  return found;
}

}  // namespace manyview::metrics
