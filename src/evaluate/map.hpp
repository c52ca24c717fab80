#pragma once

#include <string>
#include <vector>

#include "base/random.hpp"
#include "data/labels.hpp"
#include "manyview/matrix.hpp"
#include "manyview/run.hpp"

namespace manyview::evaluate {

/// Samples on a plane, where neighbours in the embedding stay neighbours.
struct Map {
  struct Point {
    float x = 0;
    float y = 0;
    int group = data::Coded::none;  ///< A position in `groups`.
  };

  std::vector<std::string> groups;
  std::vector<Point> points;
};

/// t-SNE of at most 800 rows. `groups` only colours them.
[[nodiscard]] Map make_map(const Matrix& embedding, const data::Coded& groups, Random random,
                           const Run& run);

}  // namespace manyview::evaluate
