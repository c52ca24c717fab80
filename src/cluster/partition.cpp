#include "cluster/partition.hpp"

#include "base/messages.hpp"
#include "cluster/kmeans.hpp"
#include "data/rows.hpp"

namespace manyview::cluster {

Partition partition(Buffer z, const ClustererOptions& options, const Run& run) {
  if (!options.clusters) refuse("give the number of clusters");
  KMeans found = kmeans(z, *options.clusters, Random(options.embedder.seed), run);
  return {{{}, std::move(found.centres), data::row_range(0, *options.clusters)}, {}};
}

}  // namespace manyview::cluster
