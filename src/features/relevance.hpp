#pragma once

#include <functional>
#include <span>

#include "dataset/labels.hpp"
#include "features/scaler.hpp"

namespace manyview::features {

/// What columns are judged by.
struct Outcome {
  const dataset::EncodedLabels& strata;
  std::span<const float> residuals{};  ///< Of each row, if the outcome is more or less.
};

/// A scaler that favours the columns which tell the classes apart in `rows`.
///
/// A network given a few markers among thousands of idle columns learns the noise by heart. So each
/// column is scaled by the probability that its class means really differ, and only the `most`
/// likeliest are kept. When every column tells something, nothing changes.
[[nodiscard]] Scaler fit_relevant(Scale scale, const Matrix& values,
                                  std::span<const std::size_t> rows, ColumnEncoding encoding,
                                  const Outcome& outcome, std::size_t most);

/// The `most` inputs of a view whose class means are likeliest to differ, in their own order.
/// For a view that is stored sparsely, the cost follows the non-zeros.
[[nodiscard]] ColumnEncoding most_relevant(const Matrix& values, std::span<const std::size_t> rows,
                                           ColumnEncoding encoding, const Outcome& outcome,
                                           std::size_t most);

/// Whether some number of each row differs with the outcome, as chance would make it less than once
/// in a thousand, and about as clearly as `least_correlation` would or more.
[[nodiscard]] bool follows_outcome(std::span<const std::size_t> rows, const Outcome& outcome,
                                   double least_correlation,
                                   const std::function<float(std::size_t row)>& number);

/// Whether the length of a row differs between the classes, by more than a little.
[[nodiscard]] bool size_is_relevant(const Matrix& values, std::span<const std::size_t> rows,
                                    const Outcome& outcome);

}  // namespace manyview::features
