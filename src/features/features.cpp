#include "features/features.hpp"

#include <algorithm>

namespace manyview::features {

std::size_t Features::width() const {
  std::size_t total = 0;
  for (const Part& part : parts) total += part.scaler.outputs();
  return total;
}

void Features::append(const dataset::CheckedTables& tables, std::size_t row, Batch& batch,
                      const float* shares) const {
  const auto share_of = [&](std::size_t table) {
    if (!tables[table].has(row)) return 0.0F;
    return shares == nullptr ? 1.0F : shares[table];
  };
  if (is_sparse()) {
    const auto& [table, scaler] = parts.front();
    SparseRows& out = batch.sparse;
    if (share_of(table) > 0) scaler.append_sparse(tables[table].values, row, out);
    for (float& x : std::span(out.values).subspan(out.starts.back())) x *= share_of(table);
    out.starts.push_back(out.values.size());
    ++batch.rows;
    return;
  }
  float* out = batch.add_dense_row().data();
  for (const auto& [table, scaler] : parts) {
    const float share = share_of(table);
    if (share == 0) {
      out = std::fill_n(out, scaler.outputs(), 0.0F);
      continue;
    }
    const std::span<const float> scaled = scaler.apply(scaler.read(tables[table].values, row));
    out = std::transform(scaled.begin(), scaled.end(), out, [&](float x) { return share * x; });
  }
}

void save(const Features::Part& part, const store::Writer& out) {
  out.count("table", part.table);
  save(part.scaler, out);
}

void save(const Features& features, const store::Writer& out) { out.list("input", features.parts); }

Features Features::load(const store::Reader& in, std::span<const std::size_t> table_widths) {
  Features features{in.list("input", [&](const store::Reader& part) {
    const std::size_t table = part.count("table", table_widths.size() - 1);
    return Part{table, Scaler::load(part, table_widths[table])};
  })};
  const auto is_dense = [](const Part& part) { return !part.scaler.is_sparse(); };
  in.require(features.parts.size() == 1 ||
                 (!features.parts.empty() && std::ranges::all_of(features.parts, is_dense)),
             "input");
  return features;
}

}  // namespace manyview::features
