#pragma once

#include <span>

#include "manyview/outcomes.hpp"
#include "metrics/regression.hpp"

namespace manyview::metrics {

[[nodiscard]] double dot(const Numbers& a, const Numbers& b);

/// Each known cell's rank, from −1/2 to 1/2, with ties at their mean. A gap gets 0.
[[nodiscard]] Numbers centred_ranks(const Numbers& cells);

/// Spearman's, over the cells that both have. NaN where either is constant there.
[[nodiscard]] double rank_correlation(Numbers a, Numbers b);

/// The chance that χ² with so many degrees of freedom exceeds `x`.
[[nodiscard]] double chi_square_tail(double x, std::size_t freedom);

/// The p-value of the log-rank test that all groups have one survival curve.
[[nodiscard]] double log_rank(std::span<const std::vector<FollowUp>> groups);

/// Benjamini and Hochberg's adjusted p-values. A NaN stays, and does not count as a test.
[[nodiscard]] Numbers q_values(const Numbers& p_values);

}  // namespace manyview::metrics
