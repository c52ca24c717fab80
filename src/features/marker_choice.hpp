#pragma once

#include <span>
#include <vector>

#include "dataset/schema.hpp"
#include "features/relevance.hpp"

namespace manyview::features {

/// Picks a few columns that together predict an outcome, by forward selection in a ridge
/// regression. A column that repeats the ones before it adds little, so it comes late.
class MarkerChoice {
 public:
  struct Marker {
    std::size_t view;
    std::size_t column;
    auto operator<=>(const Marker&) const = default;
  };

  /// `rows` have an outcome. Nothing else of the data is read. The `required` columns come first.
  /// Any other is passed over when under a third as many rows have it as have the fullest view.
  MarkerChoice(const dataset::TrainingData& data, const Rows& rows, const Outcome& outcome,
               std::size_t count, std::vector<Marker> required);

  /// In the order in which they were chosen. Fewer than `count` if too few columns vary.
  [[nodiscard]] std::vector<Marker> choose() const { return choose(inputs_, targets_); }

  /// The same from a random half of the rows.
  [[nodiscard]] std::vector<Marker> choose_from_half(Random random) const;

  /// How a chosen column by itself goes with the outcome, in its clearest level and class.
  struct Trend {
    int level = EncodedColumn::numeric;
    std::size_t target = 0;
    float correlation = 0;  ///< Up to a factor.
  };
  [[nodiscard]] Trend trend_of(Marker marker) const;

 private:
  [[nodiscard]] std::vector<Marker> choose(ConstBlock inputs, Buffer targets) const;

  std::size_t count_;
  std::vector<Marker> required_, candidates_;
  std::vector<int> levels_;  // of each candidate
  // A column for each sample, and a row for each candidate or for each class.
  Buffer inputs_, targets_;
};

}  // namespace manyview::features
