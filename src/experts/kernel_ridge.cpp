#include "experts/kernel_ridge.hpp"

#include <algorithm>
#include <map>

#include "experts/penalised.hpp"
#include "kernels/bfloat.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/microaggregation.hpp"
#include "linalg/points.hpp"
#include "platform/per_thread.hpp"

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
  const Buffer rows = linalg::transposed(landmarks_);
  norms_ = Buffer(parts_.size(), rows.rows());
  for (std::size_t p = 0; p < parts_.size(); ++p) {
    Part& part = parts_[p];
    for (std::size_t j = 0; j < rows.rows(); ++j) norms_[p][j] = squared_norm(part, rows[j]);
    part.paired = kernels::pair_rows(landmarks_.all().row_slice(part.first, part.width));
  }
}

void KernelRidge::dot_products(const Part& part, ConstBlock rows, Block out) const {
  const ConstBlock own{rows.data + part.first, rows.rows, part.width, rows.stride};
  if (rows.rows == 1 && part.paired.rows() > 0) {
    kernels::multiply_paired(own, part.paired, out);
  } else {
    kernels::multiply(own, landmarks_.all().row_slice(part.first, part.width), out);
  }
}

void KernelRidge::kernel(ConstBlock rows, Block out) const {
  thread_local auto& own_space = platform::per_thread<Buffer>();
  thread_local auto& joined_space = platform::per_thread<Buffer>();
  const Block own = own_space.scratch(rows.rows, out.cols);
  const Block joined = joined_space.scratch(rows.rows, out.cols);
  const float share = 1 / static_cast<float>(parts_.size());
  for (std::size_t i = 0; i < rows.rows; ++i) {
    std::ranges::fill(out.row(i), 0.0F);
    std::ranges::fill(joined.row(i), 0.0F);
  }
  for (std::size_t p = 0; p < parts_.size(); ++p) {
    dot_products(parts_[p], rows, own);
    for (std::size_t i = 0; i < rows.rows; ++i) {
      kernels::add_gaussians({own.row(i), norms_[p], squared_norm(parts_[p], rows[i])},
                             parts_[p].gain, share, out[i], joined[i]);
    }
  }
  kernels::apply(kernels::Function::exp, joined, joined);
  for (std::size_t i = 0; i < rows.rows; ++i) kernels::add_scaled(out.row(i), 0.5F, joined.row(i));
}

// Rows are averaged with those that have the same views and a like outcome, as far as there are
// enough of those. A view that too few of a group have stays blank.
Buffer KernelRidge::choose_landmarks(ConstBlock rows, std::span<const int> strata) const {
  const auto has = [&](std::size_t i, const Part& part) {
    return std::ranges::any_of(rows.row(i).subspan(part.first, part.width),
                               [](float x) { return x != 0; });
  };
  std::vector<Rows> groups;
  Rows left = row_range(0, rows.rows);
  for (const std::size_t keys : {parts_.size() + 1, parts_.size(), std::size_t{0}}) {
    std::map<std::vector<int>, Rows> alike;
    for (const std::size_t i : std::exchange(left, {})) {
      std::vector<int> key(keys, strata[i]);
      for (std::size_t p = 0; p < std::min(keys, parts_.size()); ++p)
        key[p] = has(i, parts_[p]) ? 1 : 0;
      alike[key].push_back(i);
    }
    for (const auto& [key, own] : alike) {
      if (own.size() < linalg::least_averaged) left.insert(left.end(), own.begin(), own.end());
      std::ranges::move(linalg::near_groups(rows, own), std::back_inserter(groups));
    }
  }
  if (groups.empty()) groups.emplace_back();
  Buffer means = linalg::group_means(rows, groups);
  for (std::size_t g = 0; g < groups.size(); ++g) {
    for (const Part& part : parts_) {
      if (std::cmp_less(std::ranges::count_if(groups[g], [&](auto i) { return has(i, part); }),
                        linalg::least_averaged))
        std::fill_n(means[g] + part.first, part.width, 0.0F);
    }
  }
  kernels::round_to_bfloat(means);
  return means;
}

// With K the landmarks' own kernel and K = Uᵀ U, the inputs k(x) U⁻¹ make it a linear model.
std::vector<KernelRidge> KernelRidge::fit(const features::Features& features, ConstBlock rows,
                                          const WeightedRows& sample, const Target& target,
                                          std::span<const float> penalties) {
  const std::size_t size = rows.rows;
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
    part.gain = 0.5F / (part.usual_norm + 1e-12F);
  }
  const Buffer means =
      ridge.choose_landmarks(rows, items_at<int>(target.strata().codes, sample.rows));
  ridge.landmarks_ = linalg::transposed(means);
  ridge.measure_landmarks();
  const auto kernel_of = [&](ConstBlock points) {
    constexpr std::size_t band = 48;
    Buffer out(points.rows, means.rows());
    for (std::size_t first = 0; first < points.rows; first += band) {
      const std::size_t count = std::min(band, points.rows - first);
      ridge.kernel(points.row_slice(first, count), out.all().row_slice(first, count));
    }
    return out;
  };
  const linalg::Cholesky factor = linalg::factor_with_ridge(kernel_of(means), 1e-4F);
  Buffer turned = linalg::transposed(kernel_of(rows));
  factor.forward(turned);
  const PenalisedRegression regression(linalg::transposed(turned), sample, target);
  std::vector<KernelRidge> ridges;
  for (const float penalty : penalties) {
    ridge.coefficients_ = regression.fit(penalty);
    factor.backward(ridge.coefficients_);
    ridges.push_back(ridge);
  }
  return ridges;
}

ConstBlock KernelRidge::predict(const features::Batch& input, Workspace& workspace) const {
  const Block similarities = workspace[0].scratch(input.rows, landmarks_.cols());
  const Block out = workspace[1].scratch(input.rows, coefficients_.cols());
  kernel(input.block(), similarities);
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
