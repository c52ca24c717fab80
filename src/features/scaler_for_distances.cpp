#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "features/counts.hpp"
#include "features/scaler.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/quantile.hpp"

// Tells what a view holds, such as counts or principal components, and scales it to suit.
namespace manyview::features {
namespace {

constexpr std::size_t rows_looked_at = 500;
constexpr std::size_t rows_for_rarity = 50'000;
constexpr std::size_t most_sparse_columns = 30'000;

std::vector<ColumnShape> shapes_of(const Matrix& values, const Rows& rows) {
  std::vector<float> cells(values.cols());
  std::vector<ColumnShape> shapes(values.cols());
  for (const std::size_t row : rows) {
    values.read_row(row, cells);
    for (std::size_t j = 0; j < cells.size(); ++j) {
      if (!std::isnan(cells[j])) shapes[j].add(cells[j]);
    }
  }
  return shapes;
}

// Columns that are centred, and ever less spread, are principal components already. Z-scores would
// raise the weakest to the level of the first, so this gives each one's spread over the first's.
// Empty for any other view.
std::vector<float> spreads_of_components(const std::vector<ColumnShape>& shapes) {
  constexpr std::size_t least_width = 8;
  if (shapes.size() < least_width) return {};
  std::vector<float> spreads;
  double least = shapes.front().variance();
  for (const ColumnShape& shape : shapes) {
    const double variance = shape.variance();
    if (!(4 * shape.mean() * shape.mean() < variance && variance < 2 * least)) return {};
    least = std::min(least, variance);
    spreads.push_back(static_cast<float>(std::sqrt(variance / shapes.front().variance())));
  }
  return spreads.back() < 0.6F ? spreads : std::vector<float>();
}

// Many columns that reach one ceiling have one unit, as pixels, genotypes and shares of methylation
// do. Z-scores would magnify those that hardly vary.
bool share_a_ceiling(const std::vector<ColumnShape>& shapes) {
  const float ceiling = std::ranges::max(shapes, {}, &ColumnShape::most).most;
  const std::size_t reach = std::ranges::count_if(
      shapes, [&](const ColumnShape& shape) { return shape.most > 0.9F * ceiling; });
  return shapes.size() >= 50 && 2 * reach > shapes.size();
}

// The factors that undo the columns' `gains`, and leave their mean variance at 1.
std::vector<float> to_one_unit(std::span<const float> gains) {
  std::vector<float> spreads;
  for (const float gain : gains) spreads.push_back(gain > 0 ? 1 / gain : 0);
  const float usual = std::sqrt(kernels::dot(spreads, spreads) / static_cast<float>(gains.size()));
  for (float& spread : spreads) spread = spread > 0 && std::isnormal(usual) ? spread / usual : 1;
  return spreads;
}

float usual_depth(const Matrix& values, const Rows& rows) {
  std::vector<float> cells(values.cols());
  std::vector<float> depths;
  for (const std::size_t row : rows) {
    values.read_row(row, cells);
    depths.push_back(static_cast<float>(std::min(depth_of(cells), 1e30)));
  }
  return linalg::quantile(depths, 0.5);
}

}  // namespace

Scaler Scaler::for_distances(const dataset::TrainingData& data, std::size_t view,
                             std::span<const std::size_t> rows) {
  const Matrix& values = data.tables[view].values;
  const Rows sample = sample_rows({rows.begin(), rows.end()}, rows_looked_at, Random(0));
  Scaler scaler(data.mostly_zeros[view] ? Scale::unit_rows : Scale::z_scores, values.cols());
  if (scaler.is_sparse()) {
    scaler.logs_counts_ = holds_sparse_counts(values, sample);
    scaler.fit_sparse_columns(values, rows);
    return scaler;
  }
  scaler.set_encoding(encode_columns(data.schema[view]));
  const bool numeric = scaler.encoding_.empty();
  const std::vector<ColumnShape> shapes = shapes_of(values, sample);
  const bool has_one_unit = numeric && share_a_ceiling(shapes);
  scaler.logs_counts_ = numeric && !has_one_unit && holds_dense_counts(values, sample);
  if (scaler.logs_counts_ && values.cols() >= least_width_for_depth) {
    scaler.depth_ = usual_depth(values, sample);
  }
  scaler.fit_moments(values, rows, Moments::robust);
  if (numeric)
    scaler.emphasise(has_one_unit ? to_one_unit(scaler.moments_.row(1))
                                  : spreads_of_components(shapes));
  return scaler;
}

Scaler Scaler::invertible(const dataset::TrainingData& data, std::size_t view,
                          std::span<const std::size_t> rows) {
  const Matrix& values = data.tables[view].values;
  if (data.mostly_zeros[view]) return fit(Scale::magnitudes, values, rows, {});
  Scaler scaler(Scale::z_scores, values.cols());
  scaler.set_encoding(encode_columns(data.schema[view]));
  scaler.logs_counts_ = scaler.encoding_.empty() &&
                        holds_dense_counts(values, sample_rows({rows.begin(), rows.end()},
                                                               rows_looked_at, Random(0)));
  scaler.fit_moments(values, rows, Moments::robust);
  return scaler;
}

float Scaler::restored(std::size_t output, float scaled) const {
  if (is_sparse()) return usual_value_ * std::sinh(scaled / magnitude_gain_);
  const float gain = moments_[1][output], x = moments_[0][output] + (gain > 0 ? scaled / gain : 0);
  return logs_counts_ ? std::expm1(x) : x;
}

void Scaler::fit_sparse_columns(const Matrix& values, std::span<const std::size_t> rows) {
  const Rows sample = sample_rows({rows.begin(), rows.end()}, rows_for_rarity, Random(0));
  std::vector<float> rows_with(values.cols());
  for (const std::size_t row : sample) {
    dataset::for_each_nonzero(values, row,
                              [&](std::uint32_t column, float) { ++rows_with[column]; });
  }
  // The axes would tell which rare columns go together, and so list one sample's.
  const auto least = static_cast<float>(least_known(values));
  std::vector<std::int32_t> columns;
  for (std::size_t column = 0; column < rows_with.size(); ++column) {
    if (column == 0 || rows_with[column] >= least)
      columns.push_back(static_cast<std::int32_t>(column));
  }
  std::ranges::stable_sort(columns, std::greater(), [&](int column) { return rows_with[column]; });
  columns.resize(std::min(columns.size(), most_sparse_columns));
  std::ranges::sort(columns);
  for (const std::int32_t column : columns) {
    // Half a row more above than below, so that a column which every row has still counts.
    const float rarity = (static_cast<float>(sample.size()) + 1.5F) / (rows_with[column] + 1);
    rarities_.push_back(logs_counts_ ? std::log(rarity) : 1);
  }
  set_sparse_columns(columns);
}

void Scaler::set_sparse_columns(std::span<const std::int32_t> columns) {
  output_of_.assign(width_, -1);
  for (const std::uint32_t column : columns) {
    output_of_[column] = static_cast<std::int32_t>(encoding_.size());
    encoding_.push_back({column});
  }
}

void Scaler::save_for_distances(const store::Writer& out) const {
  out.count("counts", logs_counts_ ? 1 : 0);
  if (is_sparse()) {
    std::vector<std::int32_t> columns(encoding_.size());
    std::ranges::transform(encoding_, columns.begin(), &EncodedColumn::column);
    out.integers("columns", columns);
    out.floats("gains", rarities_);
  } else {
    save(*this, out);
    out.set("depth", depth_);
  }
}

Scaler Scaler::load_for_distances(const store::Reader& in, std::size_t view_width) {
  Scaler scaler(Scale::unit_rows, view_width);
  if (in.has("scale")) {  // a sparse one names none
    scaler = load(in, view_width);
    in.require(scaler.scale_ == Scale::z_scores, "scale");
    scaler.depth_ = in.number("depth", 0, 1e31);
  } else {
    const std::vector<std::int32_t> columns = in.integers("columns");
    const auto in_view = [&](std::size_t column) { return column < view_width; };
    in.require(!columns.empty() && std::ranges::all_of(columns, in_view), "columns");
    scaler.set_sparse_columns(columns);
    scaler.rarities_ = in.floats("gains");
    in.require(scaler.rarities_.size() == columns.size(), "gains");
  }
  scaler.logs_counts_ = in.count("counts", 1) == 1;
  return scaler;
}

}  // namespace manyview::features
