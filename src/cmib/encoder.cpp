#include "cmib/encoder.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/thread_pool.hpp"
#include "kernels/elementwise.hpp"

namespace manyview::cmib {
namespace {

Block zeroed(Buffer& buffer, std::size_t rows, std::size_t cols) {
  const Block block = buffer.scratch(rows, cols);
  for (std::size_t i = 0; i < rows; ++i) std::fill_n(block[i], kernels::padded(cols), 0.0F);
  return block;
}

std::size_t specific_width(const Model& model) {
  return model.views.size() * model.views.front().specific.outputs();
}

Buffer encode_rows(const Model& model, Encoder::Reads reads, Representation which,
                   const dataset::CheckedTables& tables, std::span<const std::size_t> rows,
                   const Run& run, ConstBlock view_trust) {
  constexpr std::size_t chunk = 96;
  const bool specific = which == Representation::specific;
  const std::size_t width = specific ? specific_width(model) : model.dim();
  require_memory(4.0 * static_cast<double>(rows.size() * width), "holding this embedding");
  Buffer result(rows.size(), width);
  Monitor monitor(run, "embedding", static_cast<double>(rows.size()));
  ThreadPool workers(std::min(thread_count(run), rows.size() / chunk + 1), &monitor);
  std::vector encoders(workers.size(), Encoder(model, reads));
  workers.run_chunks(
      rows.size(), chunk, [&](std::size_t begin, std::size_t end, std::size_t worker) {
        const auto part = rows.subspan(begin, end - begin);
        const ConstBlock trust =
            view_trust.rows == 0 ? view_trust : view_trust.row_slice(begin, part.size());
        const Block out = specific ? encoders[worker].specific(tables, part)
                                   : encoders[worker].bottleneck(tables, part, trust);
        for (std::size_t i = 0; i < out.rows; ++i) std::ranges::copy(out.row(i), result[begin + i]);
        monitor.advance(static_cast<double>(out.rows));
      });
  return result;
}

}  // namespace

// Gives no rows when none of them has the view.
Block Encoder::run(const nn::Network& network, std::size_t view,
                   const dataset::CheckedTables& tables, std::span<const std::size_t> rows) {
  if (std::ranges::none_of(rows, [&](std::size_t row) { return tables[view].has(row); })) return {};
  const features::Features& features = model_.views[view].features;
  features.start(batch_, rows.size());
  if (projects_) {
    const Block components = model_.components[view].projection.apply(tables, rows, projected_);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::ranges::copy(features.parts.front().scaler.apply(components.row(i)),
                        batch_.add_dense_row().begin());
    }
  } else {
    for (const std::size_t row : rows) features.append(tables, row, batch_);
  }
  return network.apply(batch_, workspace_);
}

Block Encoder::posterior_mean(const dataset::CheckedTables& tables,
                              std::span<const std::size_t> rows, ConstBlock view_trust) {
  const std::size_t dim = model_.dim();
  const Block z = zeroed(result_, rows.size(), dim);
  const Block total = zeroed(total_precision_, rows.size(), dim);
  const Block precision = precision_.scratch(rows.size(), dim);
  for (std::size_t v = 0; v < model_.views.size(); ++v) {
    const Block output = run(model_.views[v].bottleneck, v, tables, rows);
    kernels::apply(kernels::Function::capped_exp, output.col_slice(0, dim), precision);
    for (std::size_t i = 0; i < output.rows; ++i) {
      const float trust = view_trust.data == nullptr ? 1 : view_trust[i][v];
      if (!tables[v].has(rows[i])) continue;
      for (std::size_t j = 0; j < dim; ++j) {
        z[i][j] += trust * precision[i][j] * output[i][dim + j];
        total[i][j] += trust * precision[i][j];
      }
    }
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < dim; ++j) z[i][j] /= total[i][j] + 1e-30F;
  }
  return z;
}

Block Encoder::bottleneck(const dataset::CheckedTables& tables, std::span<const std::size_t> rows,
                          ConstBlock view_trust) {
  const Block z = posterior_mean(tables, rows, view_trust);
  if (!model_.refiner) return z;
  const Block refined = model_.refiner->apply(z, batch_, workspace_);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (total_precision_[i][0] > 0) std::ranges::copy(refined.row(i), z[i]);
  }
  return z;
}

Block Encoder::specific(const dataset::CheckedTables& tables, std::span<const std::size_t> rows) {
  const Block s = zeroed(result_, rows.size(), specific_width(model_));
  for (std::size_t v = 0; v < model_.views.size(); ++v) {
    const Block codes = run(model_.views[v].specific, v, tables, rows);
    for (std::size_t i = 0; i < codes.rows; ++i) {
      if (tables[v].has(rows[i])) std::ranges::copy(codes.row(i), s[i] + v * codes.cols);
    }
  }
  return s;
}

Buffer encode(const Model& model, Representation which, const dataset::CheckedTables& tables,
              std::span<const std::size_t> rows, const Run& run, ConstBlock view_trust) {
  return encode_rows(model, Encoder::Reads::views, which, tables, rows, run, view_trust);
}

Buffer encode(const Model& model, Representation which, const Inputs& inputs,
              std::span<const std::size_t> rows, const Run& run, ConstBlock view_trust) {
  return encode_rows(model, Encoder::Reads::inputs, which, inputs.tables, rows, run, view_trust);
}

Buffer encode(const Model& model, Representation which, const Inputs& inputs, const Run& run) {
  return encode(model, which, inputs, row_range(0, inputs.tables.front().present.size()), run);
}

}  // namespace manyview::cmib
