#include "cmib/variance.hpp"

#include <algorithm>
#include <cmath>

#include "features/batch_products.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/points.hpp"
#include "linalg/principal_axes.hpp"

namespace manyview::cmib {
namespace {

constexpr std::size_t most_cells = 20'000'000;

// At most `most` uncorrelated columns of variance 1 that span the strongest axes of the points.
Buffer whitened(Buffer points, std::size_t most) {
  if (points.cols() == 0) return points;
  linalg::centre(points);
  const auto [axes, variances] =
      linalg::principal_axes(points, std::min(most, points.cols()), Random(0));
  const auto real = [&](float variance) { return variance > 1e-5F * variances[0] + 1e-12F; };
  Buffer scores(points.rows(), std::ranges::count_if(variances, real));
  if (scores.cols() == 0) return scores;
  kernels::multiply(points, axes.all().col_slice(0, scores.cols()), scores);
  for (std::size_t i = 0; i < scores.rows(); ++i) {
    for (std::size_t j = 0; j < scores.cols(); ++j) scores[i][j] /= std::sqrt(variances[j]);
  }
  return scores;
}

Buffer side_by_side(ConstBlock left, ConstBlock right) {
  Buffer both(left.rows, left.cols + right.cols);
  for (std::size_t i = 0; i < left.rows; ++i) {
    std::ranges::copy(right.row(i), std::ranges::copy(left.row(i), both[i]).out);
  }
  return both;
}

double adjusted_r2(const features::Batch& view, ConstBlock predictors) {
  const double total = features::total_variance(view);
  if (predictors.cols == 0 || total <= 0) return 0;
  Buffer sums(view.cols, predictors.cols);
  features::sum_rows(view, predictors, sums);
  const auto rows = static_cast<double>(view.rows);
  double explained = 0;
  for (std::size_t j = 0; j < sums.rows(); ++j) explained += kernels::dot(sums.row(j), sums.row(j));
  const double rest = 1 - explained / (rows * rows * total);
  const double freedom = rows - 1 - static_cast<double>(predictors.cols);
  return std::clamp(1 - rest * (rows - 1) / freedom, 0.0, 1.0);
}

}  // namespace

VarianceParts split_variance(const Problem& problem, ConstBlock specific, std::size_t view) {
  constexpr std::size_t least_rows = 4;
  const dataset::CheckedTables& tables = problem.data.tables;
  const features::Features& features = problem.features[view];
  Rows other_views = row_range(0, problem.views());
  std::erase(other_views, view);
  Rows rows = dataset::rows_in_any(tables, {&view, 1}, problem.data.rows);
  if (Rows paired = dataset::rows_in_any(tables, other_views, rows); paired.size() >= least_rows) {
    rows = std::move(paired);
  }
  if (rows.size() < least_rows) return {};
  rows = sample_rows(rows, std::clamp<std::size_t>(most_cells / features.width(), 200, 2000),
                     Random(0));

  features::Batch batch;
  features.start(batch, rows.size());
  const std::size_t code_dim = problem.recipe.code_dim;
  Buffer own(rows.size(), code_dim);
  Buffer others(rows.size(), specific.cols - code_dim);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    features.append(tables, rows[i], batch);
    const std::span<const float> codes = specific.row(rows[i]);
    std::ranges::copy(codes.subspan(view * code_dim, code_dim), own[i]);
    std::ranges::copy(codes.subspan((view + 1) * code_dim),
                      std::ranges::copy(codes.first(view * code_dim), others[i]).out);
  }
  const std::size_t most = std::min(code_dim, rows.size() / 4);
  const Buffer theirs = whitened(std::move(others), most);
  const Buffer both = whitened(side_by_side(theirs, whitened(std::move(own), most)), 2 * most);
  const double shared = adjusted_r2(batch, theirs);
  return {shared, std::max(adjusted_r2(batch, both) - shared, 0.0)};
}

}  // namespace manyview::cmib
