#pragma once

#include <span>
#include <vector>

#include "experts/target.hpp"
#include "linalg/match_model.hpp"
#include "store/archive.hpp"

namespace manyview::fusion {

/// What the views of one sample say of it. Each block has a row for each view.
struct Readings {
  ConstBlock components;  ///< Principal components, from the view's `DriftDetector`.
  ConstBlock opinions;    ///< Of the view's own expert, or 0.
};

/// Tells whether two views come from one sample, by their values and by their answers.
struct ViewPair {
  static constexpr std::size_t most_directions = 32;
  static constexpr float least_trust = 0.5F;  ///< Of both views, for them to be compared.

  std::size_t first = 0;
  std::size_t second = 0;
  linalg::MatchModel model{};

  /// `one` gives the first view and `other` the second. The agreement is that of their experts.
  [[nodiscard]] linalg::MatchModel::Predictors predictors(const experts::Link& link, Readings one,
                                                          Readings other) const;
};

/// Finds a view that fits neither the others' values nor their answer.
struct Outvoter {
  struct Verdict {
    float mismatch = 0;  ///< The probability that the views are not all of one sample.
    float doubt = 0;     ///< From 0 to 1, when two views do not match and no third can decide.
  };

  std::vector<ViewPair> pairs;
  std::vector<float>
      thresholds;  ///< For each view: the suspicion at which it starts to lose trust.
  float ramp = 2;  ///< How much more suspicion takes all of it.

  /// For each view, the log odds against its belonging with the other trusted views, or −∞ when
  /// none of them can tell. Returns how many pairs could.
  std::size_t suspect(const experts::Link& link, Readings row, std::span<const float> trust,
                      std::span<float> suspicions) const;

  /// Lowers the trust of an outvoted view.
  Verdict judge(const experts::Link& link, Readings row, std::span<float> trust) const;

  /// `components` has the number of them for each view.
  [[nodiscard]] static Outvoter load(const store::Reader& in,
                                     std::span<const std::size_t> components);
};

void save(const ViewPair& pair, const store::Writer& out);
void save(const Outvoter& outvoter, const store::Writer& out);

}  // namespace manyview::fusion
