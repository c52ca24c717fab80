#pragma once

#include <span>
#include <string>
#include <vector>

#include "dataset/column_sample.hpp"
#include "manyview/view.hpp"

namespace manyview::dataset {

/// A side of the outcome that a column could give away, such as the status of a follow-up.
struct Aspect {
  std::string name;
  std::vector<double> values;  ///< Of each row: a class's code or a number. NaN is unknown.
  bool is_class = true;
  /// A column tells too much when it leaves less than this share of the usual difference between
  /// two rows' outcomes. For a number that is about √(1 − R²).
  double bar = 0.1;
  bool can_be_easy = true;  ///< Whether honest columns can pass the bar, and then many do.
};

[[nodiscard]] Aspect aspect_of_classes(std::string name, const Labels& labels);

struct Leak {
  std::size_t view;
  Rows columns;
  std::string_view aspect;
};

/// Finds the columns that alone, by their values or their gaps, tell an aspect too well.
class LeakFinder {
 public:
  /// The `aspects` must outlive it.
  LeakFinder(std::span<const Aspect> aspects, const Views& views);

  /// Call it for each view in turn.
  void add_view(const ColumnSample& sample, const Rows& passed_over);

  [[nodiscard]] std::vector<Leak> found() const;

 private:
  std::span<const Aspect> aspects_;
  std::size_t columns_ = 0;
  std::vector<Leak> leaks_, copies_;  // for each view, one for each aspect
};

}  // namespace manyview::dataset
