#pragma once

#include "features/scaled_rows.hpp"

namespace manyview::impute {

/// One view as principal components: to be predicted, and to predict the others from.
struct Basis {
  features::Scaler scaler;
  Buffer mean, axes;
  std::vector<float> variances;  ///< Along each axis.
  float noise = 0.3F;            ///< What a cell is taken to hold besides, when its row has gaps.
  /// Of each column: the means of its five least and greatest values, or NaN if it has fewer.
  std::vector<float> least{}, most{};
  Buffer landmarks{};  ///< Means of five rows' components, for a Gaussian kernel.
  Buffer whitening{};  ///< Makes a ridge on the kernel's values one on the function's roughness.

  /// The view has all of `rows`, of which there is at least one.
  [[nodiscard]] static Basis fit(const dataset::TrainingData& data, std::size_t view,
                                 const Rows& rows);

  [[nodiscard]] std::size_t size() const { return axes.cols(); }
  [[nodiscard]] std::size_t inputs() const { return size() + landmarks.rows(); }

  [[nodiscard]] features::ScaledRows scaled(const Matrix& values, const Rows& rows) const;
  /// For a row with gaps, their mean given its known cells and its `expected` ones, or 0.
  [[nodiscard]] Buffer components(const features::ScaledRows& x, ConstBlock expected = {}) const;
  /// The components and the kernel's values, which a ridge regression reads.
  [[nodiscard]] Buffer inputs_of(ConstBlock components) const;
  /// A row in the view's own units and range, with the likeliest level of each category.
  void decode(std::span<const float> components, std::span<float> row) const;

  [[nodiscard]] static Basis load(const store::Reader& in, std::size_t view_width);
};

void save(const Basis& basis, const store::Writer& out);

}  // namespace manyview::impute
