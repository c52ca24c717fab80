#include "experts/kernel_ridge.hpp"

#include <algorithm>

#include "kernels/bfloat.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/points.hpp"

namespace manyview::experts {

KernelRidge::KernelRidge(const features::Features& features) {
  for (std::size_t first = 0; const auto& part : features.parts) {
    parts_.push_back({first, part.scaler.outputs()});
    first += part.scaler.outputs();
  }
}

float KernelRidge::squared_norm(const Part& part, const float* row) const {
  const std::span<const float> own(row + part.first, part.width);
  const float norm = kernels::dot(own, own);
  return norm > 0 || parts_.size() == 1 ? norm : part.usual_norm;
}

void KernelRidge::measure_landmarks() {
  Buffer rows(landmarks_.cols(), landmarks_.rows());
  kernels::transpose(landmarks_, rows);
  norms_ = Buffer(parts_.size(), rows.rows());
  for (std::size_t p = 0; p < parts_.size(); ++p) {
    Part& part = parts_[p];
    for (std::size_t j = 0; j < rows.rows(); ++j) norms_[p][j] = squared_norm(part, rows[j]);
    part.paired = kernels::pair_rows(landmarks_.all().row_slice(part.first, part.width));
  }
}

void KernelRidge::dot_products(const Part& part, ConstBlock rows, std::size_t first,
                               Block out) const {
  const ConstBlock own{rows.data + part.first, rows.rows, part.width, rows.stride};
  if (rows.rows == 1 && part.paired.rows() > 0) {
    kernels::multiply_paired(own, part.paired.all().col_slice(first, out.cols), out);
  } else {
    kernels::multiply(
        own, landmarks_.all().row_slice(part.first, part.width).col_slice(first, out.cols), out);
  }
}

void KernelRidge::kernel(ConstBlock rows, std::size_t first, Block out) const {
  thread_local Buffer own_space, joined_space;
  const Block own = own_space.scratch(rows.rows, out.cols);
  const Block joined = joined_space.scratch(rows.rows, out.cols);
  const float share = 1 / static_cast<float>(parts_.size());
  for (std::size_t i = 0; i < rows.rows; ++i) {
    std::ranges::fill(out.row(i), 0.0F);
    std::ranges::fill(joined.row(i), 0.0F);
  }
  for (std::size_t p = 0; p < parts_.size(); ++p) {
    dot_products(parts_[p], rows, first, own);
    for (std::size_t i = 0; i < rows.rows; ++i) {
      kernels::add_gaussians({own.row(i), norms_[p] + first, squared_norm(parts_[p], rows[i])},
                             parts_[p].gain, share, out[i], joined[i]);
    }
  }
  kernels::apply(kernels::Function::exp, joined, joined);
  for (std::size_t i = 0; i < rows.rows; ++i) kernels::add_scaled(out.row(i), 0.5F, joined.row(i));
}

KernelRidge KernelRidge::fit(const features::Features& features, const features::Batch& input,
                             const WeightedRows& sample, const Target& target, float penalty,
                             float nonlinearity) {
  constexpr std::size_t band = 48;
  const std::size_t size = input.rows;
  Buffer rows = linalg::copy_rows(input.block(), row_range(0, size));
  kernels::round_to_bfloat(rows);
  KernelRidge ridge(features);
  for (Part& part : ridge.parts_) {
    double total = 0;
    double seen = 1e-9;
    for (std::size_t i = 0; i < size; ++i) {
      const float norm = ridge.squared_norm(part, rows[i]);
      total += norm;
      seen += norm > 0 ? 1 : 0;
    }
    part.usual_norm = static_cast<float>(total / seen);
    part.gain = nonlinearity / (part.usual_norm + 1e-12F);
  }
  ridge.landmarks_ = Buffer(input.cols, size);
  kernels::transpose(rows, ridge.landmarks_);
  ridge.measure_landmarks();

  const Buffer neutral(size, target.link().outputs());
  Buffer gram(size, size), curvature = neutral;
  // Rounding can leave a nearly singular matrix without a factor, which more ridge mends.
  for (bool solved = false; !solved; penalty *= 10) {
    for (std::size_t first = 0; first < size; first += band) {
      const std::size_t count = std::min(band, size - first);
      ridge.kernel(rows.all().row_slice(first, count), first,
                   gram.all().row_slice(first, count).col_slice(first, size - first));
    }
    ridge.coefficients_ = neutral;
    target.derivatives(sample.rows, neutral, ridge.coefficients_, curvature);
    for (std::size_t i = 0; i < size; ++i) {
      // One output takes Newton's step. Several share one matrix, and so follow the gradient.
      const float own = curvature.cols() == 1 ? std::max(curvature[i][0], 1e-3F) : 1;
      gram[i][i] += penalty / std::max(own * sample.weights[i], 1e-12F);
      for (float& residual : ridge.coefficients_.row(i)) residual /= -own;
    }
    solved = linalg::solve_positive_definite(gram, ridge.coefficients_);
  }
  return ridge;
}

ConstBlock KernelRidge::predict(const features::Batch& input, Workspace& workspace) const {
  const Block similarities = workspace[0].scratch(input.rows, landmarks_.cols());
  const Block out = workspace[1].scratch(input.rows, coefficients_.cols());
  kernel(input.block(), 0, similarities);
  kernels::multiply(similarities, coefficients_, out);
  return out;
}

void KernelRidge::save(const store::Writer& out) const {
  std::vector<float> constants;
  for (const Part& part : parts_) constants.insert(constants.end(), {part.gain, part.usual_norm});
  out.floats("parts", constants);
  out.tensor("landmarks", landmarks_);
  out.tensor("coefficients", coefficients_);
}

KernelRidge KernelRidge::load(const store::Reader& in, const features::Features& inputs,
                              std::size_t outputs) {
  KernelRidge ridge(inputs);
  const Buffer constants = in.tensor("parts", 1, 2 * ridge.parts_.size());
  for (std::size_t p = 0; p < ridge.parts_.size(); ++p) {
    ridge.parts_[p].gain = constants[0][2 * p];
    ridge.parts_[p].usual_norm = constants[0][2 * p + 1];
  }
  ridge.landmarks_ = in.tensor("landmarks");
  in.require(!inputs.is_sparse() && ridge.landmarks_.rows() == inputs.width(), "landmarks");
  ridge.coefficients_ = in.tensor("coefficients", ridge.landmarks_.cols(), outputs);
  ridge.measure_landmarks();
  return ridge;
}

}  // namespace manyview::experts
