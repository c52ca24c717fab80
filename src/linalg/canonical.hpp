#pragma once

#include <span>

#include "kernels/block.hpp"

namespace manyview::linalg {

/// Directions along which two descriptions of the same samples vary together, strongest first.
struct CanonicalAxes {
  Buffer first;  ///< A row for each column of the first description, a column for each direction.
  Buffer second;
};

/// Canonical correlation analysis of two sets of principal components, row by row of the same
/// samples. A ridge, which grows as the rows get fewer, keeps it from fitting their weakest axes.
[[nodiscard]] CanonicalAxes canonical_axes(ConstBlock first, ConstBlock second, std::size_t count);

/// The log odds that the standardised variates u and w come from one sample and not from two, if
/// they are Gaussian with the correlations ρ:
///
///     Σₖ −½ ln(1 − ρₖ²) − (ρₖ² (uₖ² + wₖ²) − 2 ρₖ uₖ wₖ) / (2 (1 − ρₖ²))
[[nodiscard]] float log_odds_of_match(std::span<const float> u, std::span<const float> w,
                                      std::span<const float> correlations);

}  // namespace manyview::linalg
