#include "validation/fold_model.hpp"

#include <algorithm>

#include "attribution/explain.hpp"
#include "supervised/predict.hpp"

namespace manyview::validation {
namespace {

Rows positions_among(const Labels& all, const Labels& names) {
  Rows positions;
  for (const std::string& name : names)
    positions.push_back(std::ranges::find(all, name) - all.begin());
  return positions;
}

// Puts each of `own` in its place in `all`.
template <class T>
std::span<const T> scatter(std::span<const T> own, const Rows& positions, std::vector<T>& all) {
  for (std::size_t i = 0; i < own.size(); ++i) all[positions[i]] = own[i];
  return all;
}

}  // namespace

void FoldModel::answer(const Part& part, Answers& out, const Run& run,
                       const PredictOptions& options) const {
  const Predictions own =
      supervised::predict(model, items_at<View>(part.views, known_views), options, run);
  if (out.marks.empty()) out.predictions = {0, judge.classes(), view_names};
  out.predictions.resize(out.marks.size() + own.size());
  const Rows classes = positions_among(out.predictions.classes(), own.classes());
  const Rows views = positions_among(view_names, own.views());
  std::vector<float> probabilities(out.predictions.classes().size()), trust(view_names.size());
  std::vector<std::uint8_t> in_set(probabilities.size());
  for (std::size_t i = 0; const std::size_t row : part.rows) {
    Prediction said = own[i++];
    if (said.label) said.label = classes[*said.label];
    said.probabilities = scatter(said.probabilities, classes, probabilities);
    said.trust = scatter(said.trust, views, trust);
    // The paper's sum makes no sets.
    said.in_set =
        model.calibration->link() != nullptr ? scatter(said.in_set, classes, in_set) : in_set;
    out.predictions.set(out.marks.size(), said);
    judge.grade(*model.calibration, said, out.marks.emplace_back(Mark{row, fold}));
  }
}

Explanation FoldModel::explain(const Part& part, const ExplainOptions& options,
                               const Run& run) const {
  const std::vector<int> codes = items_at<int>(judge.strata().codes, part.rows);
  const Labels labels = items_at<std::string>(judge.classes(), {codes.begin(), codes.end()});
  return attribution::explain(model, items_at<View>(part.views, known_views), labels, options, run);
}

}  // namespace manyview::validation
