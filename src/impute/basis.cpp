#include "impute/basis.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/least_mean.hpp"
#include "linalg/points.hpp"

namespace manyview::impute {
namespace {

constexpr std::size_t most_axes = 100, most_landmarks = 200;
constexpr float kernel_share = 0.8F;  // beside the components, whose variance is 1 in all

// exp(−|a − b|² / Σ variances), for each of `points` and each landmark.
Buffer kernel_of(const Basis& basis, ConstBlock points) {
  Buffer values = linalg::product(points, linalg::transposed(basis.landmarks));
  std::vector<float> squares(points.rows), own(basis.landmarks.rows());
  kernels::squared_lengths(points, squares);
  kernels::squared_lengths(basis.landmarks, own);
  const float spread = kernels::sum(basis.variances);
  for (std::size_t i = 0; i < points.rows; ++i) {
    for (std::size_t m = 0; m < own.size(); ++m)
      values[i][m] = std::clamp((2 * values[i][m] - squares[i] - own[m]) / spread, -60.0F, 0.0F);
  }
  kernels::apply(kernels::Function::exp, values, values);
  return values;
}

void fit_ranges(Basis& basis, const Matrix& values, const Rows& rows) {
  std::vector<linalg::LeastMean> least(values.cols()), most(least);
  std::vector<float> cells(values.cols());
  Rows carriers(values.cols());
  for (const std::size_t row : rows) {
    values.read_row(row, cells);
    for (std::size_t j = 0; j < cells.size(); ++j) {
      least[j].add(cells[j]);
      most[j].add(-cells[j]);
      carriers[j] += cells[j] != 0 ? 1 : 0;
    }
  }
  for (std::size_t j = 0; j < cells.size(); ++j) {
    basis.least.push_back(std::min(least[j].mean(), -most[j].mean()));
    basis.most.push_back(std::max(least[j].mean(), -most[j].mean()));
    // The axes would tell which rare columns go together, and so list one sample's.
    if (!basis.scaler.is_sparse() || carriers[j] >= linalg::least_averaged) continue;
    basis.least[j] = basis.most[j] = basis.mean[0][j] = 0;
    std::ranges::fill(basis.axes.row(j), 0.0F);
  }
}

void fit_landmarks(Basis& basis, ConstBlock components) {
  const Rows rows = sample_rows(row_range(0, components.rows),
                                linalg::least_averaged * most_landmarks, Random(0));
  const std::vector<Rows> groups = linalg::near_groups(components, rows);
  if (groups.empty()) return;
  basis.landmarks = linalg::group_means(components, groups);
  basis.whitening = Buffer(groups.size(), groups.size());
  for (std::size_t m = 0; m < groups.size(); ++m) basis.whitening[m][m] = kernel_share;
  linalg::factor_with_ridge(kernel_of(basis, basis.landmarks), 1e-3F).backward(basis.whitening);
}

}  // namespace

Basis Basis::fit(const dataset::TrainingData& data, std::size_t view, const Rows& rows) {
  const Matrix& values = data.tables[view].values;
  Basis basis{features::Scaler::invertible(data, view, rows), {}, {}, {}};
  features::ScaledRows x(basis.scaler, values, rows);
  x.centre(basis.mean = x.means());
  const std::size_t count = std::clamp<std::size_t>(rows.size() / linalg::rows_for_an_axis, 1,
                                                    std::min(most_axes, x.width()));
  // Gaps at the mean would weaken the correlations, so the axes are found again with them filled.
  for (int round = x.has_gaps() ? 0 : 1; round < 2; ++round) {
    auto [axes, variances] =
        linalg::common_axes(x.implicit(), count, Random(0), rows.size() < 1000 ? 12 : 4);
    for (float& variance : variances) variance = std::max(variance, 1e-4F);
    basis.axes = std::move(axes);
    basis.variances = std::move(variances);
    if (round == 1) break;
    const Buffer components = basis.components(x);
    for (std::size_t i = 0; i < x.size(); ++i) {
      for (const std::size_t j : x.gaps(i))
        x.fill_gap(i, j, kernels::dot(basis.axes.row(j), components.row(i)));
    }
  }
  fit_ranges(basis, values, rows);
  Buffer components(rows.size(), count);
  x.multiply(basis.axes, components);
  fit_landmarks(basis, components);
  return basis;
}

features::ScaledRows Basis::scaled(const Matrix& values, const Rows& rows) const {
  features::ScaledRows x(scaler, values, rows);
  x.centre(mean);
  return x;
}

// With u ~ N(e, Λ) and x = A u + noise of variance σ², the known cells o give
// (I − AgᵀAg + σ² Λ⁻¹) u = Aoᵀ xo + σ² Λ⁻¹ e, where g are the gaps.
Buffer Basis::components(const features::ScaledRows& x, ConstBlock expected) const {
  Buffer all(x.size(), size());
  x.multiply(axes, all);
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (x.gaps(i).empty()) continue;
    Buffer matrix = linalg::gram(linalg::copy_rows(axes, x.gaps(i))), column(size(), 1);
    for (std::size_t k = 0; k < size(); ++k) {
      for (float& entry : matrix.row(k)) entry = -entry;
      matrix[k][k] += 1 + noise / variances[k];
      column[k][0] = all[i][k] + (expected.rows > 0 ? noise / variances[k] * expected[i][k] : 0);
    }
    linalg::factor_with_ridge(matrix, 1e-5F).solve(column);
    for (std::size_t k = 0; k < size(); ++k) all[i][k] = column[k][0];
  }
  return all;
}

Buffer Basis::inputs_of(ConstBlock components) const {
  Buffer all(components.rows, inputs());
  const Buffer kernel =
      landmarks.rows() > 0 ? linalg::product(kernel_of(*this, components), whitening) : Buffer();
  const float gain = 1 / std::sqrt(kernels::sum(variances));
  for (std::size_t i = 0; i < components.rows; ++i) {
    kernels::add_scaled(all.row(i).first(size()), gain, components.row(i));
    if (kernel.rows() > 0) std::ranges::copy(kernel.row(i), all[i] + size());
  }
  return all;
}

void Basis::decode(std::span<const float> components, std::span<float> row) const {
  float likeliest = 0;
  for (std::size_t j = 0; j < axes.rows(); ++j) {
    const float value = scaler.restored(j, mean[0][j] + kernels::dot(axes.row(j), components));
    const std::size_t column = scaler.column_of(j);
    if (scaler.level_of(j) == features::EncodedColumn::numeric) {
      row[column] =
          std::isnan(least[column]) ? NAN : std::clamp(value, least[column], most[column]);
    } else if (j == 0 || scaler.column_of(j - 1) != column || value > likeliest) {
      likeliest = value;
      row[column] = static_cast<float>(scaler.level_of(j));
    }
  }
}

// A file holds no NaN, so a column without a range has its ends the wrong way round.
void save(const Basis& basis, const store::Writer& out) {
  save(basis.scaler, out);
  out.tensor("mean", basis.mean);
  out.tensor("axes", basis.axes);
  out.floats("variances", basis.variances);
  out.set("noise", basis.noise);
  Buffer range(2, basis.least.size());
  for (std::size_t j = 0; j < range.cols(); ++j) {
    range[0][j] = std::isnan(basis.least[j]) ? 1 : basis.least[j];
    range[1][j] = std::isnan(basis.least[j]) ? 0 : basis.most[j];
  }
  out.tensor("range", range);
  out.count("kernel", basis.landmarks.rows());
  if (basis.landmarks.rows() == 0) return;
  out.tensor("landmarks", basis.landmarks);
  out.tensor("whitening", basis.whitening);
}

Basis Basis::load(const store::Reader& in, std::size_t view_width) {
  Basis basis{features::Scaler::load(in, view_width),
              {},
              {},
              in.floats("variances"),
              in.number("noise", 1e-6, 1e6)};
  const features::Scale scale = basis.scaler.scale();
  in.require(scale == features::Scale::z_scores || scale == features::Scale::magnitudes, "scale");
  in.require(!basis.variances.empty() && std::ranges::min(basis.variances) > 0, "variances");
  basis.mean = in.tensor("mean", 1, basis.scaler.outputs());
  basis.axes = in.tensor("axes", basis.scaler.outputs(), basis.variances.size());
  const Buffer range = in.tensor("range", 2, view_width);
  for (std::size_t j = 0; j < view_width; ++j) {
    basis.least.push_back(range[0][j] <= range[1][j] ? range[0][j] : NAN);
    basis.most.push_back(range[1][j]);
  }
  if (const std::size_t count = in.count("kernel"); count > 0) {
    basis.landmarks = in.tensor("landmarks", count, basis.size());
    basis.whitening = in.tensor("whitening", count, count);
  }
  return basis;
}

}  // namespace manyview::impute
