#pragma once

#include <algorithm>
#include <vector>

#include "cmib/inputs.hpp"

namespace manyview::cmib {

/// Each view's share of the say, without labels. A view earns a full share by agreeing with
/// another. Where no views agree, it earns it when its columns depend on each other. Noise does
/// neither.
[[nodiscard]] std::vector<double> weigh_views(const Model& model, const Inputs& inputs);

/// A view of fewer than eight columns gets only part of the say that it earns, so that one column
/// counts no more than one of a wider view's leading components.
[[nodiscard]] inline double share_for_width(std::size_t width) {
  return std::min(static_cast<double>(width) / 8, 1.0);
}

}  // namespace manyview::cmib
