#pragma once

#include <span>

#include "kernels/block.hpp"
#include "kernels/elementwise.hpp"
#include "manyview/options.hpp"

// Liu et al., "Safe Multi-View Deep Classification", AAAI 2023. This folder is the paper's method:
// what summed evidence says (here), one step of training (joint_trainer.hpp), and the protocol
// around it (train.hpp). The loss's terms are in kernels/dirichlet.hpp.
namespace manyview::smdc {

[[nodiscard]] kernels::Function evidence_function(Activation activation);

/// For evidence e = Σᵥ eᵛ (Definition 2), writes p = α / S, with α = e + 1 and S = Σₖ αₖ.
/// Returns the vacuity K / S (Eq. 2).
float to_probabilities(std::span<const float> evidence, std::span<float> probabilities);

}  // namespace manyview::smdc
