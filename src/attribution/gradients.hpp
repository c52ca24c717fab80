#pragma once

#include <span>
#include <vector>

#include "supervised/model.hpp"

namespace manyview::attribution {

/// What each column did to the answers for some rows: a row for each, and the views' columns side
/// by side. One more column at the end takes all that the expert of an embedding did.
struct Attribution {
  Block contributions;
  Block z_scores;  ///< NaN where there is none.
};

/// Integrated gradients (Sundararajan, Taly and Yan, ICML 2017) of a weighted sum of the fused
/// outputs: the pooled opinion, or ln p for the paper's sum. `contrasts` has those weights, a row
/// for each of the input's, which `evaluator` has just read.
///
/// The path runs straight from 0, the training mean, to the row's scaled inputs. Each view keeps
/// the trust that it has in the row itself.
void integrate_gradients(const supervised::Model& model, const fusion::Evaluator& evaluator,
                         const experts::Input& input, ConstBlock contrasts, Attribution out);

}  // namespace manyview::attribution
