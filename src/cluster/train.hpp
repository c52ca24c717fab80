#pragma once

#include "cluster/model.hpp"
#include "cluster/single_cloud.hpp"

namespace manyview::cluster {

struct Trained {
  Model model;
  cmib::Inputs inputs;  ///< Of the training rows.
  Buffer shared;        ///< H, a row for each sample.
  Assignment assignment{};
  std::optional<Evidence> evidence{};  ///< The preset `paper` does not test for it.
};

/// Whether the model gets `count_scores` even when the number of clusters is given.
enum class ScoreCounts { to_choose, always };

/// Learns an embedding, and finds the clusters with it.
[[nodiscard]] Trained train(const Views& views, const ClustererOptions& options, const Run& run,
                            const SampleInfo& samples = {},
                            ScoreCounts score = ScoreCounts::to_choose);

}  // namespace manyview::cluster
