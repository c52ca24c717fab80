#pragma once

#include <span>
#include <vector>

#include "base/random.hpp"
#include "store/archive.hpp"

namespace manyview::linalg {

/// Probabilistic PCA of z-scores: a Gaussian with a few strong axes, and one variance for the rest.
class Subspace {
 public:
  [[nodiscard]] static Subspace fit(ConstBlock rows, Random random);
  [[nodiscard]] static Subspace load(const store::Reader& in, std::size_t width);
  friend void save(const Subspace& subspace, const store::Writer& out);

  /// Replaces the values at `gaps` by what the other columns suggest.
  void fill_gaps(std::span<float> z, std::span<const std::size_t> gaps) const;

  /// Mahalanobis. Also writes the scores on the axes to `components`, unless it is empty.
  [[nodiscard]] float squared_distance(std::span<const float> z,
                                       std::span<float> components = {}) const;

  static constexpr std::size_t most_axes = 64;
  [[nodiscard]] std::size_t axes() const { return axes_.cols(); }

 private:
  void set_axes(Buffer axes);
  [[nodiscard]] std::span<float> project(std::span<const float> z) const;

  std::size_t gap_sweeps_ = 4;
  Buffer axes_;
  Buffer paired_;  // the same at half their size, unless an earlier format left them unrounded
  std::vector<float> precisions_;  // along each axis, and last of the rest
};

}  // namespace manyview::linalg
