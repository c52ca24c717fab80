#pragma once

#include "attribution/covariates.hpp"

// Score tests of columns against what the covariates leave of an outcome.
namespace manyview::attribution {

/// A column's centred ranks, so that no outlier decides. Empty if it has too few cells, or hardly
/// any that differ from the others.
[[nodiscard]] Numbers testable_ranks(const Numbers& cells);

/// Some rows, and what their columns are tested against.
struct Tested {
  Rows rows;
  Residuals adjusted;
  std::vector<Numbers> residuals{};  ///< One for each response.
  std::vector<int> groups{};         ///< Empty when all rows are independent.

  /// Two-sided, for an `x` that is adjusted. NaN if it does not vary.
  [[nodiscard]] double p_value(const Numbers& x, std::size_t response) const;
  /// How many times the variance of that score exceeds what independent rows would give.
  [[nodiscard]] double design_effect(const Numbers& x, std::size_t response) const;
  /// Of two classes, one says it all.
  [[nodiscard]] Rows responses() const {
    return row_range(residuals.size() == 2 ? 1 : 0, residuals.size());
  }
};

struct Interaction {
  std::size_t partner = 0;
  double p_value = NAN;  ///< Allowing for all partners that were tried.
};

/// For each column, the one whose product with it follows the outcome most clearly. That may be
/// itself, as for a U shape.
[[nodiscard]] std::vector<Interaction> interactions(Tested tested, std::vector<Numbers> columns);

}  // namespace manyview::attribution
