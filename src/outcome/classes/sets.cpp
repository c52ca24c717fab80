#include "outcome/classes/sets.hpp"

#include <algorithm>

namespace manyview::outcome {
namespace {

// The score that a share `coverage` of new rows reach: as in split conformal prediction, the
// ⌊(n + 1)(1 − coverage)⌋-th smallest. 0 when the rows are too few for that.
float conformal_cut(const linalg::Quantiles& sorted, double coverage) {
  const auto rank =
      static_cast<std::size_t>(static_cast<double>(sorted.size() + 1) * (1 - coverage) + 1e-9);
  return rank == 0 || sorted.size() == 0
             ? 0
             : std::max(sorted.at(std::min(rank, sorted.size())), 1e-30F);
}

}  // namespace

void SetScores::save(const store::Writer& out) const {
  pooled.save(out, "set_scores");
  out.set("least_whole_share", least_whole_share);
  out.count("class_set", by_class.size());
  for (std::size_t k = 0; k < by_class.size(); ++k) {
    by_class[k].save(out.in("class_set", k), "scores");
  }
}

SetScores SetScores::load(const store::Reader& in, std::size_t classes) {
  const auto of_class = [](const store::Reader& from) {
    return linalg::Quantiles::load(from, "scores");
  };
  SetScores scores{linalg::Quantiles::load(in, "set_scores"), in.list("class_set", of_class),
                   in.number("least_whole_share", 0, 1)};
  in.require(scores.by_class.empty() || scores.by_class.size() == classes, "class_set");
  return scores;
}

// A class with too few rows for the level would be in every set. It gets the lower of the pooled
// cut and its own least score instead.
SetRule::SetRule(const SetScores& scores, std::size_t classes, double coverage)
    : cuts_(classes, conformal_cut(scores.pooled, coverage)),
      least_whole_share_(scores.least_whole_share),
      coverage_(static_cast<float>(coverage)) {
  for (std::size_t k = 0; k < scores.by_class.size(); ++k) {
    const linalg::Quantiles& own = scores.by_class[k];
    if (own.size() == 0) continue;
    const float cut = conformal_cut(own, coverage);
    cuts_[k] = cut > 0 ? cut : std::min(cuts_[k], own.at(1));
  }
}

void SetRule::choose(std::span<const float> probabilities, float whole_share,
                     std::span<std::uint8_t> in_set) const {
  const float top = std::ranges::max(probabilities);
  float held = 0;
  for (std::size_t k = 0; k < in_set.size(); ++k) {
    in_set[k] = probabilities[k] >= std::min(cuts_[k], top) ? 1 : 0;
    held += in_set[k] != 0 ? probabilities[k] : 0;
  }
  // The cuts do not hold for such a row, so its set grows until the probabilities reach the level.
  while (whole_share < least_whole_share_ && held < coverage_) {
    std::size_t next = in_set.size();
    for (std::size_t k = 0; k < in_set.size(); ++k) {
      if (in_set[k] == 0 && (next == in_set.size() || probabilities[k] > probabilities[next]))
        next = k;
    }
    if (next == in_set.size()) break;
    in_set[next] = 1;
    held += probabilities[next];
  }
}

}  // namespace manyview::outcome
