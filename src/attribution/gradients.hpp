#pragma once

#include <span>
#include <vector>

#include "fusion/evaluator.hpp"
#include "kernels/elementwise.hpp"

namespace manyview::attribution {

/// What each column did to the answers for some rows: a row for each, and the views' columns side
/// by side. One more column at the end takes all that the expert of an embedding did.
struct Attribution {
  Block contributions;
  Block z_scores;  ///< NaN where there is none.
};

/// Where each view starts among the views' columns side by side, and then where the last ends.
[[nodiscard]] std::vector<std::size_t> view_starts(const dataset::Schema& schema);

/// How a model turns its experts' outputs into the number that is explained.
struct Fusion {
  const fusion::Ensemble& ensemble;
  const fusion::Evaluator& evaluator;  ///< Has just read the rows.
  std::size_t outputs;
  /// For a pool, whose opinions are explained. Null for the paper's sum, whose ln p is.
  const experts::Link* link;
  kernels::Function evidence_function{};  ///< Of the paper's sum.
};

/// Integrated gradients (Sundararajan, Taly and Yan, ICML 2017) of a weighted sum of the fused
/// outputs. `contrasts` has those weights, a row for each of the input's.
///
/// The path runs straight from 0, the training mean, to the row's scaled inputs. Each view keeps
/// the trust that it has in the row itself.
void integrate_gradients(const Fusion& fusion, const experts::Input& input, ConstBlock contrasts,
                         Attribution out);

}  // namespace manyview::attribution
