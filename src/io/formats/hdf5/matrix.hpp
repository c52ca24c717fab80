#pragma once

#include <cstddef>

#include "io/formats/array.hpp"
#include "io/formats/hdf5/node.hpp"

namespace manyview::io::hdf5 {

/// All values as one column, in a type that holds them exactly.
[[nodiscard]] Array read_column(const Node& node);

/// An array of two axes, or of one as a single column. Refuses infinite values.
[[nodiscard]] Matrix read_dense(const Node& array, const Run& run);

enum class Compressed { rows, columns };

/// A group with SciPy's arrays data, indices and indptr. Entries at the same place add up.
[[nodiscard]] Matrix read_sparse(const Node& group, std::size_t rows, std::size_t cols,
                                 Compressed compressed, const Run& run);

}  // namespace manyview::io::hdf5
