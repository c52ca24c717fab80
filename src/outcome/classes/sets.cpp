#include "outcome/classes/sets.hpp"

#include <algorithm>

namespace manyview::outcome {
namespace {

// The score that a share `coverage` of new rows reach. 0 when the rows are too few for that.
float conformal_cut(const linalg::Quantiles& sorted, double coverage) {
  const std::size_t rank = sorted.rank_of(1 - coverage);
  return rank == 0 ? 0 : std::max(sorted.at(rank), 1e-30F);
}

}  // namespace

void SetScores::save(const store::Writer& out) const {
  pooled.save(out, "set_scores");
  out.set("least_whole_share", least_whole_share);
  out.count("has_set_prior", prior.empty() ? 0 : 1);
  if (!prior.empty()) out.floats("set_prior", prior);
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
  if (in.count("has_set_prior") == 1) scores.prior = in.floats("set_prior");
  in.require(scores.prior.empty() || scores.prior.size() == classes, "set_prior");
  return scores;
}

// A class with too few rows for the level would be in every set. It gets the pooled cut instead,
// lowered by as much as it is rare; in formats 1 to 4, to its own least score.
SetRule::SetRule(const SetScores& scores, std::size_t classes, double coverage)
    : cuts_(classes, conformal_cut(scores.pooled, coverage)),
      least_whole_share_(scores.least_whole_share),
      coverage_(static_cast<float>(coverage)) {
  for (std::size_t k = 0; k < scores.by_class.size(); ++k) {
    const linalg::Quantiles& own = scores.by_class[k];
    if (own.size() == 0) continue;
    const float cut = conformal_cut(own, coverage);
    const float rarity =
        static_cast<float>(classes * own.size()) / static_cast<float>(scores.pooled.size());
    cuts_[k] =
        cut > 0 ? cut : std::min(cuts_[k], scores.prior.empty() ? own.at(1) : rarity * cuts_[k]);
  }
  // Were the probabilities exact, a class would fall under t times its prior in at most a share t
  // of its rows, whichever views they lack. Between Gaussian classes that share is under t / 3.
  partial_cuts_ = cuts_;
  for (std::size_t k = 0; k < scores.prior.size(); ++k)
    partial_cuts_[k] = std::min(cuts_[k], std::min(3 * (1 - coverage_), 0.8F) * scores.prior[k]);
}

void SetRule::choose(std::span<const float> probabilities, float whole_share,
                     std::span<std::uint8_t> in_set) const {
  const float top = std::ranges::max(probabilities);
  const bool is_partial = whole_share < least_whole_share_;
  float held = 0;
  for (std::size_t k = 0; k < in_set.size(); ++k) {
    in_set[k] = probabilities[k] >= std::min((is_partial ? partial_cuts_ : cuts_)[k], top) ? 1 : 0;
    held += in_set[k] != 0 ? probabilities[k] : 0;
  }
  // The cuts do not hold for such a row, so its set grows until the probabilities reach the level.
  while (is_partial && held < coverage_) {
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
