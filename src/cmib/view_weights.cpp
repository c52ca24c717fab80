#include "cmib/view_weights.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/points.hpp"

namespace manyview::cmib {
namespace {

constexpr std::size_t most_rows = 2000;
constexpr std::size_t least_shared_rows = 20;
constexpr std::size_t most_partners = 8;
constexpr std::size_t most_predictors = 50;
constexpr std::size_t most_predicted = 10;
constexpr double least_weight = 0.01;

double ramp(double x, double low, double high) {
  return std::clamp((x - low) / (high - low), 0.0, 1.0);
}

// The leading components of these rows, each centred and of length 1.
Buffer unit_columns(const Matrix& components, const Rows& rows, std::size_t most) {
  Buffer points(rows.size(), std::min(most, components.cols()));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::ranges::copy(components.row(rows[i]).first(points.cols()), points[i]);
  }
  linalg::centre(points);
  Buffer columns = linalg::transposed(points);
  for (std::size_t j = 0; j < columns.rows(); ++j) linalg::to_unit_length(columns.row(j));
  return columns;
}

// The mean R² of the other view's leading components on this view's, less what chance could give.
std::optional<double> agreement(const dataset::CheckedTable& view,
                                const dataset::CheckedTable& other, Rows rows) {
  std::erase_if(rows, [&](std::size_t row) { return !view.has(row) || !other.has(row); });
  if (rows.size() < least_shared_rows) return std::nullopt;
  const Buffer x = unit_columns(view.values, rows, std::min(most_predictors, rows.size() / 4));
  const Buffer y = unit_columns(other.values, rows, most_predicted);
  double squares = 0;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    for (std::size_t j = 0; j < y.rows(); ++j)
      squares += std::pow(kernels::dot(x.row(i), y.row(j)), 2);
  }
  // By chance, (n − 1) times the sum is χ², with a degree of freedom for each pair.
  const auto pairs = static_cast<double>(x.rows() * y.rows());
  const double chance =
      (pairs + 4 * std::sqrt(2 * pairs) + 4) / static_cast<double>(rows.size() - 1);
  return (squares - chance) / static_cast<double>(y.rows());
}

}  // namespace

std::vector<double> weigh_views(const Model& model, const Inputs& inputs) {
  const Rows rows = sample_rows(inputs.sound_rows(), most_rows, Random(0));
  const std::size_t views = inputs.tables.size();
  std::vector<double> agreements(views), shares(views), weights;
  std::vector<bool> is_compared(views);
  for (std::size_t v = 0; v < views; ++v) {
    shares[v] = static_cast<double>(dataset::rows_in_any(inputs.tables, {&v, 1}, rows).size());
    for (std::size_t step = 1; step < std::min(views, most_partners + 1); ++step) {
      const std::size_t other = (v + step) % views;
      if (is_compared[v] && agreements[v] == 1 && agreements[other] == 1) continue;
      const auto shared = agreement(inputs.tables[v], inputs.tables[other], rows);
      if (!shared) continue;
      is_compared[v] = true;
      for (const std::size_t each : {v, other})
        agreements[each] = std::max(agreements[each], ramp(*shared, 0, 0.05));
    }
  }
  // Structure that no other view confirms may be that of other patients, or of the instrument. It
  // counts little beside views that agree. Where none do, a view counts by how many samples it has.
  const double best = std::ranges::max(agreements), most = std::ranges::max(shares);
  for (std::size_t v = 0; v < views; ++v) {
    const double credit = is_compared[v] ? std::max((1 - best) * shares[v] / most, 0.05) : 1;
    const double merit = std::max(
        agreements[v], credit * ramp(model.components[v].projection.structure(), 0.15, 0.4));
    const double width = share_for_width(model.schema[v].width);
    const bool varies = kernels::sum(model.components[v].variances) > 0;
    weights.push_back(std::max(merit, least_weight) * (varies ? width : 1e-4));
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

}  // namespace manyview::cmib
