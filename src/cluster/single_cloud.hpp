#pragma once

#include "cmib/inputs.hpp"

namespace manyview::cluster {

/// The weakest first.
enum class Evidence {
  single_cloud,  ///< The rows group no more tightly than a Gaussian of the same covariance.
  continuum,     ///< More than that, but no more than rows spread evenly, as along a gradient.
  groups,        ///< More than both, or there are too few rows to tell.
};

/// The gap statistic (Tibshirani, Walther and Hastie, 2001) of k-means on the leading principal
/// components of the views together, for `count` clusters and a few small numbers. It reads no
/// network's output, since the networks make clumps of anything.
[[nodiscard]] Evidence evidence_of_groups(const cmib::Model& embedder, const cmib::Inputs& inputs,
                                          std::size_t count, const Run& run);

}  // namespace manyview::cluster
