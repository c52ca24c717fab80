#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "linalg/microaggregation.hpp"

namespace manyview::outcome {

/// What prediction sets rest on: the probabilities that held-out rows gave their true class.
struct SetScores {
  linalg::Quantiles pooled;
  std::vector<linalg::Quantiles> by_class;  ///< May be empty in formats 1 to 4.
  /// A row in which less of the experts' weight counts is unlike the rows behind these scores.
  float least_whole_share = 0;
  std::vector<float> prior{};  ///< The share of each class. Empty in formats 1 to 4.

  [[nodiscard]] static SetScores load(const store::Reader& in, std::size_t classes);
  void save(const store::Writer& out) const;
};

/// Chooses the classes of a prediction set, for one coverage.
class SetRule {
 public:
  SetRule(const SetScores& scores, std::size_t classes, double coverage);

  /// `whole_share` is the share of the experts' weight that counts in this row.
  void choose(std::span<const float> probabilities, float whole_share,
              std::span<std::uint8_t> in_set) const;

 private:
  std::vector<float> cuts_, partial_cuts_;
  float least_whole_share_;
  float coverage_;
};

}  // namespace manyview::outcome
