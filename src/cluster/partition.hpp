#pragma once

#include "cluster/model.hpp"

namespace manyview::cluster {

struct Partition {
  Anchors anchors;
  std::vector<ClusterCountScore> count_scores;
};

/// Finds clusters among rows of Z.
[[nodiscard]] Partition partition(Buffer z, const ClustererOptions& options, const Run& run);

}  // namespace manyview::cluster
