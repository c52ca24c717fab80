#pragma once

#include <span>
#include <vector>

#include "features/batch.hpp"
#include "features/scaler.hpp"

namespace manyview::features {

/// A model's input: one or more scaled tables, side by side. Only a lone table can be sparse.
struct Features {
  struct Part {
    std::size_t table;
    Scaler scaler;
  };

  std::vector<Part> parts;

  [[nodiscard]] std::size_t width() const;
  [[nodiscard]] bool is_sparse() const { return parts.size() == 1 && parts[0].scaler.is_sparse(); }

  /// Empties `batch`, ready for up to `capacity` rows of these features.
  void start(Batch& batch, std::size_t capacity) const {
    batch.reset(capacity, width(), is_sparse());
  }

  /// Appends a row. A table that lacks it is blank: all zeros. `shares`, if given, has a factor
  /// from 0 to 1 for each table, which fades the table towards blank.
  void append(const dataset::CheckedTables& tables, std::size_t row, Batch& batch,
              const float* shares = nullptr) const;

  /// Makes `batch` hold just these rows.
  void fill(const dataset::CheckedTables& tables, std::span<const std::size_t> rows,
            Batch& batch) const {
    start(batch, rows.size());
    for (const std::size_t row : rows) append(tables, row, batch);
  }

  [[nodiscard]] static Features load(const store::Reader& in,
                                     std::span<const std::size_t> table_widths);
};

void save(const Features& features, const store::Writer& out);
void save(const Features::Part& part, const store::Writer& out);

}  // namespace manyview::features
