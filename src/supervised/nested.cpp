// Scores that the choices of a training cannot flatter.

#include <set>

#include "linalg/points.hpp"
#include "supervised/predict.hpp"
#include "supervised/train.hpp"

namespace manyview::supervised {
namespace {

// None when the rows are of one group, which their own folds then have to split.
Labels groups_at(const experts::Problem& problem, const Rows& rows) {
  Labels names;
  for (const int code : items_at<int>(problem.groups, rows))
    names.push_back(code == dataset::EncodedLabels::none ? "" : std::to_string(code));
  return std::set(names.begin(), names.end()).size() > 1 ? names : Labels();
}

}  // namespace

outcome::HeldOutOpinions nested_opinions(const Training& whole, const SampleInfo& info,
                                         const TrainOptions& options, const CohortSize& size,
                                         const std::function<Views(const Rows&)>& views_for,
                                         const Run& run) {
  outcome::HeldOutOpinions held_out;
  Buffer all(whole.labelled.size(), whole.outputs());
  for (const auto& [train, test] : whole.folds(Recipe().folds)) {
    SampleInfo own = info.select_rows(train);
    own.groups = groups_at(whole, train);
    try {
      const Views chosen = views_for(train);
      const Model model =
          Training(dataset::select_rows(chosen, train), own, options, run, size).fit(run);
      const Predictions said = predict(model, dataset::select_rows(chosen, test), {}, run);
      for (std::size_t i = 0; const std::size_t row : test) {
        whole.outcomes->to_opinion(said, i++, all.row(held_out.rows.size()));
        held_out.rows.push_back(row);
        held_out.weights.push_back(whole.target->weight(row));
      }
    } catch (const InputError&) {
      continue;  // such as a fold that would learn one class alone
    }
  }
  held_out.opinions = linalg::copy_rows(all, row_range(0, held_out.rows.size()));
  return held_out;
}

Softening best_softening(const outcome::HeldOutOpinions& held_out, const outcome::Target& target) {
  std::vector<float> pooled(held_out.opinions.cols()), gradient(pooled);
  const auto loss = [&](float factor) {
    double sum = 0;
    for (std::size_t i = 0; i < held_out.rows.size(); ++i) {
      std::ranges::transform(held_out.opinions.row(i), pooled.begin(),
                             [&](float x) { return factor * x; });
      sum += held_out.weights[i] * target.pool_loss(held_out.rows[i], pooled, gradient);
    }
    return sum;
  };
  const float factor = std::ranges::min({1.0F, 0.85F, 0.7F, 0.55F, 0.4F, 0.25F, 0.1F}, {}, loss);
  const double least = loss(factor);
  return {factor,
          (loss(0) - least) / target.dispersion(least / static_cast<double>(held_out.rows.size()))};
}

}  // namespace manyview::supervised
