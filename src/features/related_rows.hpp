#pragma once

#include <vector>

#include "dataset/labels.hpp"
#include "dataset/schema.hpp"

namespace manyview::features {

/// Which rows count as related.
enum class Kinship {
  copies,      ///< Those that are identical in every view.
  replicates,  ///< Also those that are identical or near copies in one.
};

/// Puts related rows in one group, and says so, so that no fold is tested on what it learnt.
/// `groups` has a code for each row of the data, or is empty. Only rows with a stratum count.
void group_related(const dataset::TrainingData& data, const dataset::EncodedLabels& strata,
                   Kinship kinship, std::vector<int>& groups, const Run& run);

}  // namespace manyview::features
