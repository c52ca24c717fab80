#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "manyview/matrix.hpp"

namespace manyview {

struct Column {
  std::string name{};
  /// Not empty for a categorical column, whose values are positions in this list.
  std::vector<std::string> levels{};
};

/// One table about the samples. Row i of every view is the same sample.
struct View {
  std::string name{};  ///< "view1", "view2" and so on when empty.
  Matrix values{};
  std::vector<Column> columns{};  ///< One for each column, or none when they have no names.
};

using Views = std::vector<View>;

/// The options that gave the cells of a view's file their meaning.
struct Reading {
  std::vector<std::string> missing{};       ///< The user's own spellings of a missing value.
  std::vector<std::string> long_columns{};  ///< Of the sample, the feature and the value; or none.
};

/// What a model remembers of a view, to match new tables against.
struct ViewSchema {
  std::string name{};
  std::size_t width = 0;
  /// A level that fewer than five training samples had is "" here, and is not learnt.
  std::vector<Column> columns{};
  /// The mean of each named column's five least values in training, which stands for a cell such as
  /// "<LOD". Empty for a sparse view, and in a model of format version 1.
  std::vector<float> least{};
  Reading reading{};
};

/// One text for each sample: its class or its group. An empty text means none.
using Labels = std::vector<std::string>;

}  // namespace manyview
