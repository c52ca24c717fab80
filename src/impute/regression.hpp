#pragma once

#include <optional>

#include "impute/basis.hpp"

namespace manyview::impute {

/// The components of one view from the inputs of another, by ridge regression.
struct Ridge {
  std::size_t source = 0;
  Buffer weights, bias;

  /// Each component has its own penalty, chosen by leave-one-out and smoothed over its neighbours.
  /// Those predictions replace `targets`.
  [[nodiscard]] static Ridge fit(std::size_t source, Buffer inputs, Buffer& targets);
};

/// Pools the ridge regressions of one view, for whichever of their sources a row has.
struct Stack {
  std::vector<Ridge> ridges{};
  /// The mean products of their leave-one-out predictions, and in the last row those with the
  /// truth.
  Buffer moments{};

  /// `inputs` has each view's inputs for all rows, and `present` says which are real.
  [[nodiscard]] static Stack fit(std::size_t view, std::span<const Buffer> inputs,
                                 ConstBlock components, const dataset::CheckedTables& present,
                                 const Rows& rows);

  /// A row with no useful source gets 0, the mean.
  [[nodiscard]] Buffer predict(std::span<const Buffer> inputs, std::size_t outputs,
                               const dataset::CheckedTables& present, const Rows& rows) const;

  [[nodiscard]] static Stack load(const store::Reader& in, std::span<const Basis> views,
                                  std::size_t view);
};

void save(const Ridge& ridge, const store::Writer& out);
void save(const Stack& stack, const store::Writer& out);

}  // namespace manyview::impute
