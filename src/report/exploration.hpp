#pragma once

#include "attribution/traits.hpp"
#include "manyview/factors.hpp"
#include "validation/map.hpp"

namespace manyview::report {

/// What a model found in a cohort, beside the cohort's traits.
struct Explored {
  std::size_t samples = 0;
  std::vector<attribution::Trait> found{};  ///< Each factor, or the clusters as one category.
  std::vector<attribution::Trait> traits{};
  std::vector<TraitTest> tests{};
  validation::Map map{};
};

[[nodiscard]] Report report_of(const Factors& factors, const Explored& explored, bool has_charts);
[[nodiscard]] Report report_of_clusters(const Explored& explored, bool has_charts);

}  // namespace manyview::report
