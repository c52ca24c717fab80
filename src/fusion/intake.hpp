#pragma once

#include "features/counts.hpp"
#include "features/ranges.hpp"

namespace manyview::fusion {

/// What is done to a view's rows before any expert or detector reads them.
struct Intake {
  features::Depth depth{};
  features::Ranges ranges{};

  /// Returns how many cells were set aside.
  std::size_t apply(std::span<float> row) const {
    depth.level(row);
    return ranges.set_aside(row);
  }

  /// The same for each row as it is read.
  [[nodiscard]] Matrix applied_to(const Matrix& values) const;

  /// The same for a new cohort, whose shifted columns it names.
  void admit(dataset::CheckedTable& table, const ViewSchema& schema, const Run& run) const;
};

void save(const Intake& intake, const store::Writer& out);

}  // namespace manyview::fusion
