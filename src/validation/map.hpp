#pragma once

#include <string>
#include <vector>

#include "cmib/model.hpp"
#include "dataset/labels.hpp"
#include "manyview/run.hpp"

namespace manyview::validation {

/// Samples on a plane, where neighbours in the data stay neighbours.
struct Map {
  struct Point {
    float x = 0;
    float y = 0;
    int group = dataset::EncodedLabels::none;  ///< A position in `groups`.
    std::size_t row = 0;
  };

  std::vector<std::string> groups;
  std::vector<Point> points;

  /// The same points, in these groups.
  [[nodiscard]] Map coloured_by(const dataset::EncodedLabels& labels) const;
};

/// t-SNE of at most 800 of the rows, in no group.
[[nodiscard]] Map make_map(const Rows& all, const std::function<Buffer(const Rows&)>& distances,
                           Random random, const Run& run);

/// The same by the views' principal components, or by Z for the preset `paper`. Never by the
/// refined Z, which has clumps even where the data have none.
[[nodiscard]] Map make_map(const cmib::Model& embedder, const Views& views, const Run& run,
                           const SampleInfo& samples = {});

}  // namespace manyview::validation
