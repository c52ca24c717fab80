#include "validation/view_trials.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "dataset/schema.hpp"

namespace manyview::validation {
namespace {

// Each trial runs the whole model. With more views than this, each view's trials take a share of
// the rows, so that the cost follows the number of views and not its square.
constexpr std::size_t views_in_full = 6;
constexpr std::size_t least_tried_rows = 12;

Part part_of(const Part& whole, const Rows& positions) {
  return {dataset::select_rows(whole.views, positions),
          items_at<std::size_t>(whole.rows, positions)};
}

}  // namespace

ViewTrials::ViewTrials(const Judge& judge, const Views& views) : judge_(judge) {
  for (const View& view : views) views_.push_back({Noise(view)});
}

void ViewTrials::add_fold(const FoldModel& model, const Part& test, Random random, const Run& run) {
  const std::size_t most =
      std::max(test.rows.size() * views_in_full / views_.size(), least_tried_rows);
  const Part tried = part_of(test, sample_rows(row_range(0, test.rows.size()), most, random));
  for (std::size_t v = 0; v < views_.size(); ++v) {
    Trials& trials = views_[v];
    if (const Rows present = present_rows(test.views[v].values); !present.empty())
      model.answer(part_of({keep_views(test.views, v, v + 1), test.rows}, present), trials.alone,
                   run);
    const auto add = [&](std::size_t trial, Views views) {
      std::ranges::copy(model.answers({std::move(views), tried.rows}, run).marks,
                        std::back_inserter(trials.others[trial]));
    };
    const auto with = [&](Matrix replacement) {
      Views views = tried.views;
      views[v].values = std::move(replacement);
      return views;
    };
    const Matrix& values = tried.views[v].values;
    add(0, keep_views(tried.views, 0, v + 1));
    if (views_.size() > 1) add(1, with(missing(values)));
    if (values.rows() > 1) add(2, with(swapped(values, random.fork(v).fork(0))));
    for (std::size_t trial = 3; const NoiseLevel& level : noise_levels)
      add(trial++, with(trials.noise.added_to(values, level.size, random.fork(v).fork(1))));
  }
}

Part ViewTrials::drowned(Part part, Random random) const {
  for (std::size_t v = 0; v < views_.size(); ++v) {
    Matrix& values = part.views[v].values;
    values = views_[v].noise.added_to(values, outcome::drowning_noise, random.fork(v));
  }
  return part;
}

Scorecard ViewTrials::scorecard(std::size_t view, std::string name, const Scorer& scorer) const {
  const std::string absent = "no tested sample has this view";
  const Trials& trials = views_[view];
  std::set<std::size_t> rows;
  for (const Mark& mark : trials.alone.marks) rows.insert(mark.row);
  Scorecard card{std::move(name), rows.size()};
  const auto add = [&](std::string_view score, const std::vector<Mark>& marks,
                       const std::string& why_none = {}) {
    card.scores.push_back(
        scorer.score(std::string(score), marks, why_none,
                     [&](const Rows& picked) { return judge_.first_score(marks, picked); }));
  };
  add("alone", trials.alone.marks, absent);
  add("added", trials.others[0]);
  add("missing", trials.others[1], "there is no other view");
  add("swapped", trials.others[2], "a fold has no second row to swap with");
  for (std::size_t trial = 3; const NoiseLevel& level : noise_levels)
    add(level.score, trials.others[trial++]);
  if (const std::string fair = fair_score_alone(judge_.wording()); fair != "alone") {
    card.scores.push_back(scorer.score(fair, trials.alone.marks, absent, [&](const Rows& picked) {
      return judge_.fair_score(trials.alone, picked);
    }));
  }
  return card;
}

}  // namespace manyview::validation
