#pragma once

#include <span>
#include <vector>

#include "base/monitor.hpp"
#include "base/rows.hpp"
#include "kernels/block.hpp"
#include "store/archive.hpp"

namespace manyview::features {

/// What each batch of samples, such as a site or a run, adds to a view's components.
///
/// A batch's mean would also hold its mix of classes. So a shift is measured only between samples
/// that are alike: mutual nearest neighbours (Haghverdi et al., Nature Biotechnology 2018), and
/// then the members of small clusters.
struct BatchShifts {
  Buffer shifts;   ///< A row for each batch.
  Buffer anchors;  ///< Means of at least five corrected rows each, to lay a new batch over.

  /// `batches` lists the rows of `points` in each. A batch of fewer than five rows helps to
  /// align the others, but its own shift is not kept.
  [[nodiscard]] static BatchShifts fit(ConstBlock points, const std::vector<Rows>& batches,
                                       Monitor& monitor);

  /// The shift of a batch that `fit` did not see.
  [[nodiscard]] std::vector<float> shift_of(ConstBlock points, const Rows& batch) const;

  [[nodiscard]] static BatchShifts load(const store::Reader& in, std::size_t batches,
                                        std::size_t width);
};

void save(const BatchShifts& shifts, const store::Writer& out);

}  // namespace manyview::features
