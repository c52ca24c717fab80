#include "validation/fold_model.hpp"

#include <algorithm>
#include <set>

#include "base/messages.hpp"
#include "dataset/schema.hpp"

namespace manyview::validation {

FoldModel::FoldModel(const Judge& judge, const Views& views, const Rows& rows, const Labels& groups,
                     std::size_t repeat, const Run& run, std::string_view trained) {
  Rows labelled = rows;
  std::erase_if(labelled, [&](std::size_t row) {
    return judge.strata().codes[row] == dataset::EncodedLabels::none;
  });
  for (std::size_t v = 0; v < views.size(); ++v) {
    const auto has = [&](std::size_t row) { return views[v].values.has_row(row); };
    if (judge.has_saved_model() || std::ranges::any_of(labelled, has)) known_views_.push_back(v);
  }
  if (known_views_.empty()) refuse("a fold has no view to train on");
  // With two sites each fold trains on one, which its inner folds then have to split.
  const Labels own = items_at<std::string>(groups, labelled);
  const bool splittable = std::set(own.begin(), own.end()).size() > 1;
  const Part part = known({dataset::select_rows(views, rows), rows});
  model_ = trained.empty()
               ? judge.train(part, splittable ? items_at<std::string>(groups, rows) : Labels(),
                             repeat, run)
               : judge.restore(part, trained);
  if (judge.has_saved_model()) {
    for (const ViewSchema& view : model_->views()) view_names_.push_back(view.name);
  } else {
    for (const View& view : views) view_names_.push_back(view.name);
  }
}

std::vector<Answer> FoldModel::answers(const Part& part, double coverage, const Run& run) const {
  Rows positions;
  for (const ViewSchema& view : model_->views())
    positions.push_back(std::ranges::find(view_names_, view.name) - view_names_.begin());
  std::vector<Answer> all = model_->answers(known(part), coverage, run);
  for (Answer& answer : all) {
    std::vector<float> trust(view_names_.size());
    for (std::size_t own = 0; own < positions.size(); ++own)
      trust[positions[own]] = answer.trust[own];
    answer.trust = std::move(trust);
  }
  return all;
}

}  // namespace manyview::validation
