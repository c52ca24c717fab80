#include "cmib/refiner.hpp"

#include <cmath>

#include "base/rows.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/points.hpp"
#include "linalg/principal_axes.hpp"

namespace manyview::cmib {

// Halfway to white: full whitening would raise the noise in the weakest axes to the level of
// signal.
nn::Layer Refiner::fit_whitening(ConstBlock points, Random random) {
  Buffer centred =
      linalg::copy_rows(points, sample_rows(row_range(0, points.rows), 20'000, random));
  const std::vector<float> mean = linalg::spread_of(centred).mean;
  for (std::size_t i = 0; i < centred.rows(); ++i) kernels::add_scaled(centred.row(i), -1, mean);
  auto [axes, variances] = linalg::principal_axes(centred, points.cols, random);
  Buffer bias(1, points.cols);
  for (std::size_t axis = 0; axis < points.cols; ++axis) {
    const float gain = std::pow(variances[axis] + 1e-4F * variances[0] + 1e-12F, -0.25F);
    for (std::size_t i = 0; i < points.cols; ++i) {
      axes[i][axis] *= gain;
      bias[0][axis] -= mean[i] * axes[i][axis];
    }
  }
  return {std::move(axes), std::move(bias)};
}

void Refiner::whiten(ConstBlock points, Block out) const {
  kernels::multiply(points, whitening.weights, out, {.bias = whitening.bias[0]});
  for (std::size_t i = 0; i < points.rows; ++i) linalg::to_unit_length(out.row(i));
}

Block Refiner::apply(ConstBlock points, features::Batch& batch,
                     nn::Network::Workspace& workspace) const {
  batch.reset(points.rows, points.cols);
  batch.rows = points.rows;
  whiten(points, batch.dense.scratch(points.rows, points.cols));
  const Block out = head.apply(batch, workspace);
  for (std::size_t i = 0; i < out.rows; ++i) linalg::to_unit_length(out.row(i));
  return out;
}

void save(const Refiner& refiner, const store::Writer& out) {
  save(refiner.whitening, out.in("whitening"));
  save(refiner.head, out);
}

Refiner Refiner::load(const store::Reader& in, std::size_t dim) {
  const store::Reader whitening = in.in("whitening");
  return {{whitening.tensor("weights", dim, dim), whitening.tensor("bias", 1, dim)},
          nn::Network::load(in, dim, dim)};
}

}  // namespace manyview::cmib
