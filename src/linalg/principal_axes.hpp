#pragma once

#include <functional>
#include <vector>

#include "base/random.hpp"
#include "kernels/block.hpp"

namespace manyview::linalg {

struct PrincipalAxes {
  Buffer axes;                   ///< One unit column each; zeros past the rank of the data.
  std::vector<float> variances;  ///< Along each axis, largest first.
};

/// The leading axes of rows that are already centred, by randomised subspace iteration.
[[nodiscard]] PrincipalAxes principal_axes(ConstBlock rows, std::size_t count, Random random,
                                           int iterations = 2);

/// Centred rows A that are known only by their products, as sparse rows are.
struct ImplicitRows {
  std::size_t rows = 0;
  std::size_t cols = 0;
  std::function<void(ConstBlock b, Block out)> multiply;             ///< out = A · b
  std::function<void(ConstBlock b, Block out)> multiply_transposed;  ///< out = Aᵀ · b
};

[[nodiscard]] ImplicitRows implicit(ConstBlock rows);

[[nodiscard]] PrincipalAxes principal_axes(const ImplicitRows& rows, std::size_t count,
                                           Random random, int iterations);

/// As many axes as rows would span each row exactly, so a model keeps at most one for so many.
inline constexpr std::size_t rows_for_an_axis = 4;

/// For axes that a model keeps. A row that would get an axis to itself, and so could be read back
/// from them, is left out.
[[nodiscard]] PrincipalAxes common_axes(const ImplicitRows& rows, std::size_t count, Random random,
                                        int iterations = 2);

}  // namespace manyview::linalg
