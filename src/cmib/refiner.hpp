#pragma once

#include "base/random.hpp"
#include "nn/network.hpp"

namespace manyview::cmib {

/// The default preset's last step: from the bottleneck's mean to a point on the unit sphere, where
/// neighbours lie together.
struct Refiner {
  /// Evens out the bottleneck's axes, so that a few strong ones (lighting, sequencing depth) do not
  /// decide who is a neighbour.
  nn::Layer whitening;
  nn::Network head;

  [[nodiscard]] static nn::Layer fit_whitening(ConstBlock points, Random random);

  /// Writes the whitened points, at length 1.
  void whiten(ConstBlock points, Block out) const;

  /// The result lies in `workspace`.
  Block apply(ConstBlock points, features::Batch& batch, nn::Network::Workspace& workspace) const;

  [[nodiscard]] static Refiner load(const store::Reader& in, std::size_t dim);
};

void save(const Refiner& refiner, const store::Writer& out);

}  // namespace manyview::cmib
