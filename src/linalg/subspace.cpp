#include "linalg/subspace.hpp"

#include <algorithm>

#include "kernels/bfloat.hpp"
#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/principal_axes.hpp"
#include "platform/per_thread.hpp"

namespace manyview::linalg {

Subspace Subspace::fit(ConstBlock rows, Random random) {
  constexpr double least_variance = 0.01;  // or nearly equal columns make a tiny slip look huge
  const std::size_t rank =
      std::clamp<std::size_t>(rows.rows / rows_for_an_axis, 1, std::min(most_axes, rows.cols));
  PrincipalAxes principal = common_axes(implicit(rows), rank, random);

  double rest = 0;
  for (std::size_t i = 0; i < rows.rows; ++i) rest += kernels::dot(rows.row(i), rows.row(i));
  rest /= static_cast<double>(rows.rows);
  for (const float variance : principal.variances) rest -= variance;
  rest =
      std::max(least_variance, rank < rows.cols ? rest / static_cast<double>(rows.cols - rank) : 0);

  Subspace subspace;
  kernels::round_to_bfloat(principal.axes);
  subspace.set_axes(std::move(principal.axes));
  for (const double variance : principal.variances) {
    subspace.precisions_.push_back(static_cast<float>(1 / std::max(variance, rest)));
  }
  subspace.precisions_.push_back(static_cast<float>(1 / rest));
  return subspace;
}

void Subspace::set_axes(Buffer axes) {
  axes_ = std::move(axes);
  paired_ = kernels::pair_rows(axes_);
}

std::span<float> Subspace::project(std::span<const float> z) const {
  thread_local auto& space = platform::per_thread<Buffer>();
  const Block scores = space.scratch(1, axes_.cols());
  if (const ConstBlock row{z.data(), 1, z.size(), 0}; paired_.rows() > 0) {
    kernels::multiply_paired(row, paired_, scores);
  } else {
    kernels::multiply(row, axes_, scores);
  }
  return scores.row(0);
}

// Gauss-Seidel steps on the squared distance, one gap at a time.
void Subspace::fill_gaps(std::span<float> z, std::span<const std::size_t> gaps) const {
  if (gaps.empty()) return;
  const std::span<float> scores = project(z);
  const float rest = precisions_.back();
  for (std::size_t sweep = 0; sweep < gap_sweeps_; ++sweep) {
    for (const std::size_t gap : gaps) {
      float slope = rest * z[gap];
      float curvature = rest;
      for (std::size_t axis = 0; axis < scores.size(); ++axis) {
        const float pull = (precisions_[axis] - rest) * axes_[gap][axis];
        slope += pull * scores[axis];
        curvature += pull * axes_[gap][axis];
      }
      z[gap] -= slope / curvature;
      kernels::add_scaled(scores, -slope / curvature, axes_.row(gap));
    }
  }
}

float Subspace::squared_distance(std::span<const float> z, std::span<float> components) const {
  const std::span<const float> scores = project(z);
  if (!components.empty()) std::ranges::copy(scores, components.begin());
  float along_axes = 0;
  for (std::size_t axis = 0; axis < scores.size(); ++axis) {
    along_axes += precisions_[axis] * scores[axis] * scores[axis];
  }
  const float across = std::max(kernels::dot(z, z) - kernels::dot(scores, scores), 0.0F);
  return along_axes + precisions_.back() * across;
}

void save(const Subspace& subspace, const store::Writer& out) {
  out.tensor("axes", subspace.axes_);
  out.count("gap_sweeps", subspace.gap_sweeps_);
  out.floats("precisions", subspace.precisions_);
}

Subspace Subspace::load(const store::Reader& in, std::size_t width) {
  Subspace subspace;
  subspace.gap_sweeps_ = in.count("gap_sweeps", 100);
  subspace.precisions_ = in.floats("precisions");
  in.require(subspace.precisions_.size() <= most_axes + 1, "precisions");
  subspace.set_axes(in.tensor("axes", width, subspace.precisions_.size() - 1));
  return subspace;
}

}  // namespace manyview::linalg
