#pragma once

#include <vector>

#include "dataset/checked_table.hpp"
#include "manyview/cohort.hpp"
#include "store/archive.hpp"

namespace manyview {

namespace dataset {

using Schema = std::vector<ViewSchema>;

/// Views that passed every check, ready to learn from.
struct TrainingData {
  Schema schema;
  CheckedTables tables;
  std::vector<bool> mostly_zeros;  ///< For each view.
  Rows rows;                       ///< Those with at least one view.
};

[[nodiscard]] TrainingData prepare_training(const Views& views);

/// Refuses a view that shares no sample with any of the others.
void require_overlap(const TrainingData& data);

/// Gives the views of a model what is known of how their files were read.
void remember_reading(Schema& schema, const Cohort& cohort);

/// Stores the views that are mostly zeros sparsely, so that each epoch reads only their non-zeros.
void compress_sparse_views(TrainingData& data);

/// Refuses no views, views of different lengths, and column lists that do not fit their values.
void require_consistent(const Views& views);

[[nodiscard]] Views select_rows(const Views& views, std::span<const std::size_t> rows);

[[nodiscard]] std::vector<std::size_t> widths_of(const Schema& schema);

/// Reads the list "view".
[[nodiscard]] Schema load_schema(const store::Reader& in);

}  // namespace dataset

void save(const ViewSchema& schema, const store::Writer& out);

}  // namespace manyview
