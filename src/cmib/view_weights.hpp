#pragma once

#include <vector>

#include "cmib/inputs.hpp"

namespace manyview::cmib {

/// Each view's share of the say, without labels. A view earns a full share when its columns depend
/// on each other, or when it predicts another view. Noise does neither. A view of a few columns
/// gets less, so that one column counts no more than one of a wider view's leading components.
[[nodiscard]] std::vector<double> weigh_views(const Model& model, const Inputs& inputs);

}  // namespace manyview::cmib
