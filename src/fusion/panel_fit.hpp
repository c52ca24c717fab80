#pragma once

#include <functional>

#include "experts/problem.hpp"
#include "fusion/ensemble.hpp"
#include "manyview/classifier.hpp"

namespace manyview::fusion {

/// Chooses a panel of columns, and finds what a model of it is worth.
///
/// The columns were chosen with every label, so the model's own folds flatter it. Here each fold
/// chooses its own panel, and those folds give the score and the calibration.
class PanelFit {
 public:
  /// Trains on the rows `train` of `views`, and gives its pooled opinions of the rows `test`.
  using Opine = std::function<Buffer(const Views& views, const Rows& train, const Labels& groups,
                                     const Rows& test, const Run& run)>;

  PanelFit(const experts::Problem& problem, const Views& views, std::size_t size,
           const Opine& opine, const Run& run);

  /// Gives the model of the whole panel its honest score, and softens it as far as that asks.
  void correct(Ensemble& ensemble, ClassifierSummary& summary) const;

  dataset::Panel panel;
  Rows rows;                   ///< Those that were held out.
  std::vector<float> weights;  ///< Of each of `rows`.
  Buffer opinions;             ///< The same, and softened too.

 private:
  void soften(const experts::Target& target);

  std::vector<PanelMarker> markers_;
  float softening_ = 1;
  std::optional<double> score_;
  bool beats_chance_ = false;
};

}  // namespace manyview::fusion
