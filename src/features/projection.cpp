#include "features/projection.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "features/batch_products.hpp"
#include "features/wild_rows.hpp"
#include "kernels/bfloat.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/points.hpp"
#include "linalg/principal_axes.hpp"

namespace manyview::features {
namespace {

constexpr std::size_t most_components = 100;
constexpr std::size_t most_projection_rows = 20'000;
constexpr std::size_t most_cells = 100'000'000;
constexpr std::size_t rows_for_structure = 2000;
constexpr int iterations = 4;

// Centring the products centres the rows, and leaves sparse ones sparse.
linalg::PrincipalAxes axes_of(const Batch& rows, std::size_t most, Monitor& monitor,
                              Projection::Use use = Projection::Use::analysis) {
  const linalg::ImplicitRows centred{rows.rows, rows.cols,
                                     [&](ConstBlock b, Block out) {
                                       project(rows, b, out);
                                       linalg::centre(out);
                                       monitor.advance(0);
                                     },
                                     [&](ConstBlock b, Block out) { sum_rows(rows, b, out); }};
  const bool saved = use == Projection::Use::model;
  const std::size_t by_rows = saved ? rows.rows / linalg::rows_for_an_axis : rows.rows - 1;
  const std::size_t count = std::max<std::size_t>(std::min({most, rows.cols, by_rows}), 1);
  return saved ? linalg::common_axes(centred, count, Random(0), iterations)
               : linalg::principal_axes(centred, count, Random(0), iterations);
}

// The levels of a categorical column move together, since they depend on each other by design.
void shuffle_columns(Batch& rows, const Scaler& scale) {
  if (rows.is_sparse) {
    SparseRows& cells = rows.sparse;
    const std::vector<float> before = cells.values;
    Random(0).shuffle(cells.columns);
    Random(0).shuffle(cells.values);
    // Each row keeps its length, or the rows with many cells would make an axis of their own.
    for (std::size_t i = 0; i < rows.rows; ++i) {
      const std::size_t first = cells.starts[i], count = cells.starts[i + 1] - first;
      const std::span<const float> old = std::span(before).subspan(first, count);
      const std::span<float> row = std::span(cells.values).subspan(first, count);
      const float gain = std::sqrt(kernels::dot(old, old) / (kernels::dot(row, row) + 1e-30F));
      for (float& value : row) value *= gain;
    }
    return;
  }
  std::vector<float> column(rows.rows);
  for (std::size_t j = 0; j < rows.cols; ++j) {
    for (std::size_t i = 0; i < rows.rows; ++i) column[i] = rows.dense[i][j];
    Random(scale.column_of(j)).shuffle(column);
    for (std::size_t i = 0; i < rows.rows; ++i) rows.dense[i][j] = column[i];
  }
}

float structure_of(Batch& rows, const Scaler& scale, Monitor& monitor) {
  constexpr std::size_t axes = 16;
  const float first = axes_of(rows, axes, monitor).variances[0];
  shuffle_columns(rows, scale);
  return first > 0 ? std::max(1 - axes_of(rows, axes, monitor).variances[0] / first, 0.0F) : 0;
}

}  // namespace

Projection Projection::fit(const dataset::TrainingData& data, std::size_t view, Monitor& monitor,
                           Use use) {
  const dataset::CheckedTables& tables = data.tables;
  Rows rows = dataset::rows_in_any(tables, {&view, 1}, data.rows);
  Projection projection;
  Features& input = projection.input_;
  input.parts = {{view, Scaler::for_distances(data, view, rows)}};
  if (!input.is_sparse()) {
    // A wild row widens the scale that it is measured on, so the limit is set without it.
    const WildRows found = find_wild_rows(input, tables, rows);
    projection.wild_length_ = found.limit;
    if (!found.rows.empty()) {
      const Rows all = rows;
      std::erase_if(rows,
                    [&](std::size_t row) { return std::ranges::binary_search(found.rows, row); });
      input.parts = {{view, Scaler::for_distances(data, view, rows)}};
      projection.wild_length_ = find_wild_rows(input, tables, all).limit;
    }
  }

  const std::size_t most = input.is_sparse() ? most_projection_rows
                                             : std::clamp<std::size_t>(most_cells / input.width(),
                                                                       500, most_projection_rows);
  rows = sample_rows(rows, most, Random(0));
  const std::size_t held = 3 * most_components + (input.is_sparse() ? 0 : rows.size());
  require_memory(4.0 * static_cast<double>(held * input.width()), "learning this embedding");
  Workspace space;
  input.fill(tables, rows, space.scaled);
  const auto [axes, variances] = axes_of(space.scaled, most_components, monitor, use);
  const auto real = [&](float variance) { return variance > 1e-6F * variances[0]; };
  const auto count = std::max<std::size_t>(std::ranges::count_if(variances, real), 1);
  projection.axes_ = linalg::copy_rows(axes.all().col_slice(0, count), row_range(0, axes.rows()));
  kernels::round_to_bfloat(projection.axes_);
  const double total = total_variance(space.scaled);
  const double kept = total > 0 ? kernels::sum(variances) / total : 0;
  projection.kept_variance_ = static_cast<float>(std::min(kept, 1.0));

  Buffer components(rows.size(), count);
  project(space.scaled, projection.axes_, components);
  projection.bias_ = Buffer(1, count);
  kernels::add_scaled(projection.bias_.row(0), -1, linalg::spread_of(components).mean);

  input.fill(tables, sample_rows(rows, rows_for_structure, Random(0)), space.scaled);
  projection.structure_ = structure_of(space.scaled, projection.scale(), monitor);
  return projection;
}

Block Projection::apply(const dataset::CheckedTables& tables, std::span<const std::size_t> rows,
                        Workspace& workspace) const {
  input_.fill(tables, rows, workspace.scaled);
  const Block out = workspace.components.scratch(rows.size(), components());
  project(workspace.scaled, axes_, out, {.bias = bias_[0]});
  return out;
}

Projected Projection::apply(const dataset::CheckedTables& tables, ThreadPool& workers,
                            Monitor& monitor) const {
  constexpr std::size_t chunk = 48;
  const std::vector<std::uint8_t>& present = tables[input_.parts.front().table].present;
  const std::size_t count = present.size();
  Projected all{Buffer(count, components()), present, std::vector<std::uint8_t>(count),
                std::vector<float>(count)};
  std::vector<Workspace> spaces(workers.size());
  workers.run_chunks(count, chunk, [&](std::size_t begin, std::size_t end, std::size_t worker) {
    const ConstBlock out = apply(tables, row_range(begin, end), spaces[worker]);
    for (std::size_t i = 0; i < out.rows; ++i) {
      std::ranges::copy(out.row(i), all.points[begin + i]);
      if (input_.is_sparse()) continue;  // its rows all have one length
      const std::span<const float> whole = spaces[worker].scaled.block().row(i);
      const float squares = kernels::dot(whole, whole);
      all.wild[begin + i] = wild_length_ > 0 && std::sqrt(squares) > wild_length_ ? 1 : 0;
      all.residuals[begin + i] = std::max(squares - kernels::dot(out.row(i), out.row(i)), 0.0F);
    }
    monitor.advance(static_cast<double>(out.rows));
  });
  return all;
}

void save(const Projection& projection, const store::Writer& out) {
  projection.scale().save_for_distances(out);
  out.tensor("axes", projection.axes_);
  out.tensor("bias", projection.bias_);
  out.set("wild_length", projection.wild_length_);
  out.set("kept_variance", projection.kept_variance_);
  out.set("structure", projection.structure_);
}

Projection Projection::load(const store::Reader& in, std::size_t view, std::size_t view_width) {
  Projection projection;
  projection.input_.parts = {{view, Scaler::load_for_distances(in, view_width)}};
  const std::size_t count = in.tensor("bias").cols();
  in.require(count > 0, "bias");
  projection.bias_ = in.tensor("bias", 1, count);
  projection.axes_ = in.tensor("axes", projection.input_.width(), count);
  projection.wild_length_ = in.number("wild_length", 0, 1e30);
  projection.kept_variance_ = in.number("kept_variance", 0, 1);
  projection.structure_ = in.number("structure", 0, 1);
  return projection;
}

}  // namespace manyview::features
