#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "validation/damage.hpp"
#include "validation/scorer.hpp"

namespace manyview::validation {

struct NoiseLevel {
  std::string_view score;
  float size;  ///< In standard deviations of each column.
};

inline constexpr std::array<NoiseLevel, 5> noise_levels{
    {{"noise_0.5", 0.5}, {"noise_1", 1}, {"noise_2", 2}, {"noise_4", 4}, {"noise_8", 8}}};

/// The name of a view's fairest score alone.
[[nodiscard]] inline std::string fair_score_alone(const outcome::Wording& wording) {
  return wording.fair_score.empty() ? "alone" : "alone_" + std::string(wording.fair_score);
}

/// The first score with each view alone, added, missing, swapped and noisy. Nothing is retrained.
class ViewTrials {
 public:
  ViewTrials(const Judge& judge, const Views& views);

  void add_fold(const FoldModel& model, const Part& test, Random random, const Run& run);

  /// `part` with `outcome::drowning_noise` in each view.
  [[nodiscard]] Part drowned(Part part, Random random) const;

  /// It ends with the fair score alone, if that is another.
  [[nodiscard]] Scorecard scorecard(std::size_t view, std::string name, const Scorer& scorer) const;

 private:
  struct Trials {
    Noise noise;
    Answers alone{};
    std::array<std::vector<Mark>, 3 + noise_levels.size()> others{};  // in the scorecard's order
  };

  const Judge& judge_;
  std::vector<Trials> views_;
};

}  // namespace manyview::validation
