#pragma once

#include "dataset/leaks.hpp"
#include "manyview/cohort.hpp"
#include "metrics/significance.hpp"

namespace manyview::attribution {

using metrics::dot;
using metrics::Numbers;

/// What remains of a column after its least-squares fit on a constant and some others.
class Residuals {
 public:
  Residuals(std::size_t rows, std::vector<Numbers> columns);

  /// Orthogonal, centred and of unit variance. They span what the given columns do.
  [[nodiscard]] const std::vector<Numbers>& basis() const { return basis_; }
  [[nodiscard]] Numbers of(Numbers column) const;

 private:
  std::vector<Numbers> basis_;
};

/// Covariates as numbers: a column for a measurement, or one for each level of a category.
class Design {
 public:
  /// Leaves out those of `rows` that lack a covariate, and says so. Refuses a covariate that is
  /// constant, that names the rows, or that is one of the outcome's `aspects`.
  Design(std::span<const Covariate> covariates, std::span<const dataset::Aspect> aspects,
         Rows& rows, const Run& run);

  [[nodiscard]] Residuals on(const Rows& rows) const;

 private:
  std::vector<Numbers> columns_;
};

}  // namespace manyview::attribution
