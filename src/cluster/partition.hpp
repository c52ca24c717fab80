#pragma once

#include <optional>

#include "base/random.hpp"
#include "cluster/model.hpp"

namespace manyview::cluster {

struct Partition {
  Buffer centres;  ///< Of the largest cluster first.
  std::vector<ClusterCountScore> count_scores;
};

/// Finds `count` clusters among rows of Z, or the number with the best score.
/// Refuses more clusters than there are distinct rows.
[[nodiscard]] Partition partition(ConstBlock z, std::optional<std::size_t> count, Random random,
                                  const Run& run);

}  // namespace manyview::cluster
