#include "features/scaled_rows.hpp"

#include <algorithm>
#include <cmath>

#include "features/batch_products.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/microaggregation.hpp"
#include "linalg/points.hpp"

namespace manyview::features {

ScaledRows::ScaledRows(const Scaler& scaler, const Matrix& values, const Rows& rows, Rows groups)
    : groups_(std::move(groups)), gaps_(rows.size()) {
  groups_.resize(rows.size());
  cells_.reset(rows.size(), scaler.outputs(), scaler.is_sparse());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (cells_.is_sparse) {
      scaler.append_sparse(values, rows[i], cells_.sparse);
      cells_.sparse.starts.push_back(cells_.sparse.values.size());
      ++cells_.rows;
      continue;
    }
    const std::span<float> encoded = scaler.read(values, rows[i]);
    for (std::size_t j = 0; j < encoded.size(); ++j) {
      if (std::isnan(encoded[j])) gaps_[i].push_back(j);
    }
    std::ranges::copy(scaler.apply(encoded), cells_.add_dense_row().begin());
  }
}

template <class Visit>
void ScaledRows::for_each_cell(std::size_t i, const Visit& visit) const {
  if (cells_.is_sparse) {
    const auto& [starts, columns, values] = cells_.sparse;
    for (std::size_t at = starts[i]; at < starts[i + 1]; ++at) visit(columns[at], values[at]);
  } else {
    for (std::size_t j = 0; j < width(); ++j) visit(j, cells_.dense[i][j]);
  }
}

bool ScaledRows::has_gaps() const { return !std::ranges::all_of(gaps_, &Rows::empty); }

Buffer ScaledRows::means(std::size_t groups) const {
  Buffer sums(groups, width()), gaps(groups, width());
  std::vector<float> rows(groups);
  for (std::size_t i = 0; i < size(); ++i) {
    for (const std::size_t group : groups_[i] > 0 ? Rows{0, groups_[i]} : Rows{0}) {
      ++rows[group];
      for_each_cell(i, [sum = sums[group]](std::size_t j, float x) { sum[j] += x; });
      for (const std::size_t j : gaps_[i]) ++gaps[group][j];
    }
  }
  for (std::size_t group = 0; group < groups; ++group) {
    for (std::size_t j = 0; j < width(); ++j) {
      const float count = rows[group] - gaps[group][j];
      sums[group][j] = group > 0 && count < linalg::least_averaged
                           ? sums[0][j]
                           : sums[group][j] / std::max(count, 1.0F);
    }
  }
  return sums;
}

void ScaledRows::centre(Buffer means) {
  if (cells_.is_sparse) {
    means_ = std::move(means);
    return;
  }
  for (std::size_t i = 0; i < size(); ++i) {
    kernels::add_scaled(cells_.dense.row(i), -1, means.row(groups_[i]));
    for (const std::size_t j : gaps_[i]) cells_.dense[i][j] = 0;
  }
}

std::vector<float> ScaledRows::known() const {
  std::vector counts(width(), static_cast<float>(size()));
  for (const Rows& gaps : gaps_) {
    for (const std::size_t j : gaps) --counts[j];
  }
  return counts;
}

// Σ (x − m)² = Σ x (x − 2m) + Σ m²
std::vector<float> ScaledRows::squares() const {
  std::vector<double> sums(width()), rows(means_.rows());
  for (std::size_t i = 0; i < size(); ++i) {
    const float* mean = cells_.is_sparse ? means_[groups_[i]] : nullptr;
    for_each_cell(
        i, [&](std::size_t j, float x) { sums[j] += x * (mean == nullptr ? x : x - 2 * mean[j]); });
    if (mean != nullptr) ++rows[groups_[i]];
  }
  for (std::size_t group = 0; group < rows.size(); ++group) {
    for (std::size_t j = 0; j < width(); ++j)
      sums[j] += rows[group] * means_[group][j] * means_[group][j];
  }
  return {sums.begin(), sums.end()};
}

void ScaledRows::multiply(ConstBlock b, Block out) const {
  project(cells_, b, out);
  if (!cells_.is_sparse) return;
  const Buffer offsets = linalg::product(means_, b);
  for (std::size_t i = 0; i < size(); ++i)
    kernels::add_scaled(out.row(i), -1, offsets.row(groups_[i]));
}

void ScaledRows::multiply_transposed(ConstBlock b, Block out) const {
  sum_rows(cells_, b, out);
  if (!cells_.is_sparse) return;
  Buffer sums(means_.rows(), b.cols), offsets(width(), b.cols);
  for (std::size_t i = 0; i < size(); ++i) kernels::add_scaled(sums.row(groups_[i]), 1, b.row(i));
  kernels::multiply_transposed(means_, sums, offsets);
  for (std::size_t j = 0; j < width(); ++j) kernels::add_scaled(out.row(j), -1, offsets.row(j));
}

linalg::ImplicitRows ScaledRows::implicit() const {
  return {size(), width(), [this](ConstBlock b, Block out) { multiply(b, out); },
          [this](ConstBlock b, Block out) { multiply_transposed(b, out); }};
}

}  // namespace manyview::features
