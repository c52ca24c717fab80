#pragma once

#include "nn/learner.hpp"

namespace manyview::cmib {

/// How many outputs a decoder needs for a view of this width. A very wide view is folded into a
/// count sketch, which keeps squared errors on average, so the cost follows its non-zeros.
[[nodiscard]] std::size_t target_width(std::size_t view_width);

/// Writes the decoder's output gradient for ‖output − view‖², averaged over columns and over
/// `batch_rows`, and returns that error.
double reconstruction_error(const features::Batch& view, std::size_t batch_rows,
                            nn::Learner& decoder);

}  // namespace manyview::cmib
