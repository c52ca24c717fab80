#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "dataset/labels.hpp"
#include "dataset/schema.hpp"

// Tells counts from other numbers, and takes out their depth.

namespace manyview::features {

/// The total of fewer columns is itself a signal.
inline constexpr std::size_t least_width_for_depth = 50;

struct ColumnShape {
  double count = 0, sum = 0, squares = 0, cubes = 0;
  float most = 0;

  void add(double x) {
    ++count;
    sum += x;
    squares += x * x;
    cubes += x * x * x;
    most = std::max(most, static_cast<float>(x));
  }

  [[nodiscard]] double mean() const { return sum / count; }
  [[nodiscard]] double variance() const { return squares / count - mean() * mean(); }

  // Nothing for a constant.
  [[nodiscard]] std::optional<double> skewness() const {
    if (!(variance() > 1e-9 * mean() * mean())) return std::nullopt;
    return (cubes / count - 3 * mean() * variance() - std::pow(mean(), 3)) /
           std::pow(variance(), 1.5);
  }
};

/// Counts, or amounts such as TPM: never negative, mostly low with a long tail, and either whole or
/// far above 1.
[[nodiscard]] bool holds_dense_counts(const Matrix& values, const Rows& rows);
[[nodiscard]] bool holds_sparse_counts(const Matrix& values, const Rows& rows);
/// Such as pixels, or features that were scaled to end at 255.
[[nodiscard]] bool holds_bytes(const Matrix& values);

/// Brings each row of dense counts to the mean depth of the training rows.
class Depth {
 public:
  /// It does nothing unless the view holds whole counts that rise and fall together.
  [[nodiscard]] static Depth fit(const dataset::TrainingData& data, std::size_t view);
  [[nodiscard]] static Depth load(const store::Reader& in, std::size_t view_width);
  friend void save(const Depth& depth, const store::Writer& out);

  [[nodiscard]] bool applies() const { return !means_.empty(); }

  /// A row's total over that of an average row with the same gaps.
  [[nodiscard]] float of(std::span<const float> row) const;
  void level(std::span<float> row) const;

  /// Levelled rows still show their depth by their zeros and their noise. So this draws each count
  /// anew, as if every stratum had been measured only as deeply as the shallowest.
  [[nodiscard]] Matrix thinned(const Matrix& values, const dataset::EncodedLabels& strata) const;

 private:
  std::vector<float> means_;  // 0 for a column that is no count
};

}  // namespace manyview::features
