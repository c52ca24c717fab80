#pragma once

#include <cstdint>

#include "manyview/model.hpp"

namespace manyview {

struct ImputerOptions {
  std::uint64_t seed = 0;
};

/// Fills in whole views from the others, and single cells from the rest of their row.
class Imputer : public Model {
 public:
  /// Refuses any other kind of model.
  explicit Imputer(const Model& model);

  [[nodiscard]] static Imputer train(const Cohort& cohort, const ImputerOptions& options = {},
                                     const Run& run = {});

  /// Each of the model's views, in its order. One that was given keeps its own columns and its
  /// known cells. A row is filled as it is read, so sparse views take no more memory.
  [[nodiscard]] Views fill(const Cohort& cohort, const Run& run = {}) const;

  /// For each `view` and `column`: how many cells of this cohort are `filled`, and the `r_squared`
  /// of training cells that were hidden as those are.
  [[nodiscard]] Result quality(const Cohort& cohort) const;
};

}  // namespace manyview
