#pragma once

#include <string>
#include <vector>

#include "base/rows.hpp"
#include "manyview/embedder.hpp"

namespace manyview::cmib {

/// "sample 'a'" or "samples 'a', 'b'", or "row 3" when there are no IDs.
[[nodiscard]] std::string name_rows(const SampleInfo& samples, const Rows& rows);

struct Batches {
  std::vector<std::string> names;
  std::vector<Rows> rows;  ///< For each of `names`.
};

/// Sorts `rows` into their batches. Refuses a row that has none.
[[nodiscard]] Batches sort_into_batches(const SampleInfo& samples, const Rows& rows);

}  // namespace manyview::cmib
