#pragma once

#include <span>
#include <vector>

#include "kernels/block.hpp"

namespace manyview::cluster {

[[nodiscard]] Buffer distances_between(ConstBlock points);

/// Rousseeuw's mean silhouette, from the distances between all points. From −1 to 1.
[[nodiscard]] double silhouette(ConstBlock distances, std::span<const int> clusters, std::size_t k);

/// Numbers of clusters from 2 to `most`: each up to 20, and then in steps of a tenth.
[[nodiscard]] std::vector<std::size_t> counts_to_try(std::size_t most);

}  // namespace manyview::cluster
