#include "audit/matcher.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "dataset/folds.hpp"
#include "linalg/match_model.hpp"
#include "linalg/points.hpp"
#include "linalg/principal_axes.hpp"

namespace manyview::auditing {
namespace {

constexpr std::size_t most_fitted_rows = 5000;
constexpr std::size_t most_joined_components = 150;
constexpr std::size_t directions = 64;
// A flag has to outweigh the prior of a few swaps, so high odds must not be flattened.
constexpr linalg::MatchModel::Tuning tuning = {
    .odds_unit = 30, .cosine_gain = 5, .favours_strong = true, .ridge = 0.03F};
constexpr int rounds = 8;
// The highest of many odds is too high, since they are calibrated on the usual ones.
constexpr double tempering = 0.85;
constexpr std::size_t most_traced = 400;

// The views side by side, each of the same total variance, on their joint principal axes.
Buffer joined_components(const ProjectedCohort& cohort, const Rows& views, const Rows& rows) {
  std::size_t width = 0;
  for (const std::size_t v : views) width += cohort.components[v].points.cols();
  Buffer all(rows.size(), width);
  for (std::size_t first = 0; const std::size_t v : views) {
    const Buffer& values = cohort.components[v].points;
    const linalg::Spread spread = linalg::spread_of(values, rows);
    const auto gain = static_cast<float>(1 / std::sqrt(spread.total_variance + 1e-12));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; j < values.cols(); ++j)
        all[i][first + j] = gain * (values[rows[i]][j] - spread.mean[j]);
    }
    first += values.cols();
  }
  if (views.size() == 1) return all;
  const Buffer sample =
      linalg::copy_rows(all, sample_rows(row_range(0, rows.size()), most_fitted_rows, Random(0)));
  const std::size_t count = std::min({most_joined_components, width, rows.size() - 1});
  return linalg::product(all, linalg::principal_axes(sample, count, Random(0)).axes);
}

// It numbers the rows by their positions in `rows_`.
class Matcher {
 public:
  Matcher(const ProjectedCohort& cohort, std::size_t view, const Rows& others, const Rows& rows)
      : cohort_(cohort),
        rows_(rows),
        own_(joined_components(cohort, {view}, rows)),
        rest_(joined_components(cohort, others, rows)) {}

  // Swapped rows blur the axes and the calibration alike, so later rounds leave each row out with
  // the probability that it is one (stochastic expectation and maximisation).
  std::vector<Mismatch> run() {
    draw_folds();
    Rows trusted = row_range(0, rows_.size());
    for (int round = 0; round < rounds; ++round) {
      if (round == 0 || round == rounds / 2) fit_axes(trusted);
      calibrate(trusted);
      const double prior = logit(fit_prevalence(suspicions_));
      Random draws = random_.fork(0);
      trusted.clear();
      for (std::size_t at = 0; at < rows_.size(); ++at) {
        if (logistic(prior + suspicions_[at]) <= draws.uniform()) trusted.push_back(at);
      }
    }
    return trace_swaps();
  }

 private:
  void draw_folds() {
    const auto count =
        std::clamp<std::size_t>(15'000 / rows_.size(), 6, 20);  // few rows are all needed
    const dataset::EncodedLabels alike{{""}, std::vector<int>(rows_.size())};
    for (dataset::Fold& fold :
         stratified_folds(alike, items_at<int>(cohort_.groups, rows_), count, random_)) {
      Rows& own = folds_.emplace_back(std::move(fold.test));
      random_.fork(folds_.size()).shuffle(own);
      for (std::size_t i = 0; i < own.size(); ++i) {
        fold_of_[own[i]] = folds_.size() - 1;
        // A fold of one group, such as a site, has no decoy but its own rows.
        const auto at = [&](std::size_t step) { return own[(i + step) % own.size()]; };
        std::size_t step = 1;
        while (step < 20 && cohort_.are_related(rows_[own[i]], rows_[at(step)])) ++step;
        decoys_[own[i]] = at(step < 20 ? step : 1);
      }
    }
    models_.assign(folds_.size(), {tuning});
  }

  void fit_axes(const Rows& trusted) {
    using linalg::copy_rows;
    const Rows sample = sample_rows(trusted, most_fitted_rows, random_);
    linalg::fit_match_axes(models_, directions, trusted.size(), [&](std::size_t fold) {
      Rows train = sample, test = trusted;
      std::erase_if(train, [&](std::size_t at) { return fold_of_[at] == fold; });
      std::erase_if(test, [&](std::size_t at) { return fold_of_[at] != fold; });
      return linalg::MatchFold{copy_rows(own_, train), copy_rows(rest_, train),
                               copy_rows(own_, test), copy_rows(rest_, test)};
    });
    for (std::size_t fold = 0; fold < folds_.size(); ++fold) {
      const Buffer u = linalg::product(copy_rows(own_, folds_[fold]), models_[fold].axes.first);
      const Buffer w = linalg::product(copy_rows(rest_, folds_[fold]), models_[fold].axes.second);
      for (std::size_t i = 0; i < u.rows(); ++i) {
        std::ranges::copy(u.row(i), u_[folds_[fold][i]]);
        std::ranges::copy(w.row(i), w_[folds_[fold][i]]);
      }
    }
  }

  void calibrate(const Rows& trusted) {
    std::vector<linalg::MatchModel::Predictors> examples;
    for (const std::size_t at : sample_rows(trusted, most_fitted_rows, random_)) {
      for (const std::size_t source : {at, decoys_[at]})
        examples.push_back(models_.front().predictors(u_.row(source), w_.row(at)));
    }
    linalg::fit_match_coefficients(models_, examples);
    for (std::size_t at = 0; at < rows_.size(); ++at) suspicions_[at] = -log_odds(at, w_.row(at));
  }

  // That the view of `source` belongs with the other views whose variates are `w`.
  [[nodiscard]] double log_odds(std::size_t source, std::span<const float> w) const {
    const linalg::MatchModel& model = models_[fold_of_[source]];
    return model.log_odds(model.predictors(u_.row(source), w));
  }

  [[nodiscard]] std::vector<std::vector<double>> cross_odds(const Rows& some) const;
  [[nodiscard]] std::vector<Mismatch> trace_swaps() const;

  const ProjectedCohort& cohort_;
  const Rows& rows_;
  const Random random_{cohort_.seed};
  Buffer own_, rest_;        // principal components
  std::vector<Rows> folds_;  // each in random order
  Rows fold_of_ = Rows(rows_.size());
  Rows decoys_ = fold_of_;                  // for each row: one of the same fold and another group
  std::vector<linalg::MatchModel> models_;  // one for each fold
  Buffer u_{rows_.size(), directions}, w_ = u_;                         // the variates, out of fold
  std::vector<double> suspicions_ = std::vector<double>(rows_.size());  // log odds of a mismatch
};

// The odds that the view of each of `some` belongs to each of them.
std::vector<std::vector<double>> Matcher::cross_odds(const Rows& some) const {
  std::vector<Buffer> by_fold;
  by_fold.reserve(models_.size());
  for (const linalg::MatchModel& model : models_)
    by_fold.push_back(linalg::product(linalg::copy_rows(rest_, some), model.axes.second));
  std::vector odds(some.size(), std::vector<double>(some.size()));
  for (std::size_t i = 0; i < some.size(); ++i) {
    for (std::size_t j = 0; j < some.size(); ++j) {
      if (!cohort_.are_related(rows_[some[i]], rows_[some[j]]))
        odds[i][j] = std::exp(tempering * log_odds(some[i], by_fold[fold_of_[some[i]]].row(j)));
    }
  }
  return odds;
}

// Tubes are mostly swapped in pairs. So a suspect row is far more so when another is suspect too,
// and each one's view fits the other. With s for suspicions and F for `cross_odds`, the odds of row
// i grow by  λ · mean over j of Fᵢⱼ Fⱼᵢ e^sⱼ,  plus 1 − λ for a view that went one way only. In
// place of e^sⱼ stands its posterior over its prior, or one very odd row would accuse all others.
std::vector<Mismatch> Matcher::trace_swaps() const {
  const double prior = logit(fit_prevalence(suspicions_));
  const auto count = static_cast<double>(rows_.size());
  const auto chance = [&](std::size_t at) { return logistic(prior + suspicions_[at]); };
  const auto lift = [&](double suspicion) {
    return logistic(prior + suspicion) / logistic(prior) / count;
  };
  Rows suspects = row_range(0, rows_.size());
  std::ranges::stable_sort(suspects, std::greater(),
                           [&](std::size_t at) { return suspicions_[at]; });
  double of_all = 0, of_suspects = 0;
  for (std::size_t rank = 0; const std::size_t at : suspects) {
    of_all += chance(at);
    if (rank++ < most_traced) of_suspects += chance(at);
  }
  suspects.resize(std::min(suspects.size(), most_traced));
  const double paired = 0.8 * of_suspects / of_all;  // λ, for the partners that can be seen
  const std::vector<std::vector<double>> odds = cross_odds(suspects);
  const auto planted = [&](std::size_t at) { return -log_odds(decoys_[at], w_.row(at)); };
  std::vector<Mismatch> found;
  for (std::size_t at = 0; at < rows_.size(); ++at) {
    const std::size_t decoy = decoys_[at];
    const double both_ways = std::exp(-tempering * (suspicions_[at] + suspicions_[decoy]));
    found.push_back(
        {suspicions_[at] + std::log(1 - paired),
         planted(at) + std::log(1 - paired + paired * both_ways * lift(planted(decoy)))});
  }
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    std::vector<double> shares;
    for (std::size_t j = 0; j < suspects.size(); ++j) {
      const double one_way = chance(suspects[j]) / of_suspects / 2;
      shares.push_back(odds[i][j] * (paired * odds[j][i] * lift(suspicions_[suspects[j]]) +
                                     (1 - paired) * one_way));
    }
    const double total = std::accumulate(shares.begin(), shares.end(), (1 - paired) / 2);
    found[suspects[i]].log_odds = suspicions_[suspects[i]] + std::log(total);
    const auto best = std::ranges::max_element(shares);
    if (*best > 0.7 * total) found[suspects[i]].owner = rows_[suspects[best - shares.begin()]];
  }
  return found;
}

}  // namespace

std::vector<Mismatch> match_view(const ProjectedCohort& cohort, std::size_t view,
                                 const Rows& others, const Rows& rows) {
  return Matcher(cohort, view, others, rows).run();
}

}  // namespace manyview::auditing
