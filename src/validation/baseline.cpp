#include "validation/baseline.hpp"

#include <algorithm>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/spelling.hpp"

namespace manyview::validation {
std::vector<bool> baseline_views(const Labels& wanted, const Labels& names) {
  std::vector<bool> chosen(names.size());
  for (const std::string& name : wanted) {
    const std::optional<std::size_t> at = find_name(name, names);
    if (!at) refuse("the baseline has no view {}; choose from {}", shown(name), quoted_list(names));
    chosen[*at] = true;
  }
  if (std::count(chosen.begin(), chosen.end(), false) == 0)
    refuse("the baseline holds every view, so nothing is added to it; name only some");
  return chosen;
}

View side_by_side(const Views& views) {
  View all{"all columns"};
  for (const View& view : views) {
    for (std::size_t j = 0; j < view.values.cols(); ++j) {
      all.columns.push_back({std::to_string(all.columns.size()),
                             view.columns.empty() ? Labels() : view.columns[j].levels});
    }
  }
  all.values = Matrix::generate(views.front().values.rows(), all.columns.size(),
                                [views](std::size_t row, std::span<float> out) {
                                  for (const View& view : views) {
                                    view.values.read_row(row, out);
                                    out = out.subspan(view.values.cols());
                                  }
                                });
  return all;
}

Baseline compare_with_baseline(const outcome::Judge& judge, const Scorer& scorer,
                               const outcome::Answers& full, outcome::Answers base,
                               const Views& views) {
  base.drowned_vacuity = full.drowned_vacuity;  // whose score is left out below
  Rows picked = row_range(0, full.marks.size());
  std::erase_if(picked, [&](std::size_t at) {
    return std::ranges::none_of(
        views, [&](const View& view) { return view.values.has_row(full.marks[at].row); });
  });
  if (picked.empty()) refuse("no tested sample has a view of the baseline; choose other views");
  const std::span<const charts::Term> terms = judge.wording().scores;
  const auto direction_of = [&](std::string_view score) {
    return static_cast<int>(std::ranges::find(terms, score, &charts::Term::score)->better);
  };
  const auto scores = [&](const outcome::Answers& answers, const Rows& rows) {
    metrics::Metrics all = judge.scores(answers, rows);
    std::erase_if(all, [&](const metrics::Metric& own) { return direction_of(own.name) == 0; });
    return all;
  };
  const auto gains = [&](const Rows& rows) {
    metrics::Metrics all = scores(full, rows);
    for (std::size_t i = 0; const metrics::Metric& before : scores(base, rows)) {
      metrics::Metric& own = all[i++];
      if (!before.value) own = before;
      if (!own.value || !before.value) continue;
      own = {.name = own.name,
             .value = direction_of(own.name) * (*own.value - *before.value),
             .least = -HUGE_VAL};
    }
    return all;
  };
  Baseline found{{},
                 scorer.card("baseline", full.marks, picked,
                             [&](const Rows& rows) { return scores(base, rows); }),
                 scorer.card("gain", full.marks, picked, gains)};
  for (Scorecard* card : {&found.scores, &found.gain}) charts::name_scores({card, 1}, terms);
  for (const View& view : views) found.views.push_back(view.name);
  return found;
}

}  // namespace manyview::validation
