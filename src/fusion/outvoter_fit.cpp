#include "fusion/outvoter_fit.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/bfloat.hpp"
#include "linalg/points.hpp"
#include "linalg/quantile.hpp"

namespace manyview::fusion {
namespace {

using experts::Problem;
using linalg::MatchModel;

constexpr std::size_t most_outvoter_rows = 2000;
constexpr std::size_t least_rows = 20;
constexpr std::size_t most_partners = 8;  // after each view, so that many views cost in proportion
constexpr double least_gain = 10;         // in log-likelihood, for a pair to count
constexpr double false_alarms = 0.04;     // the most healthy rows in which any view loses trust

// Some rows as one ensemble's detectors see them.
struct Sample {
  std::size_t views;
  Rows rows;
  Buffer trust = Buffer(rows.size(), views);
  Buffer components = Buffer(rows.size() * views, linalg::Subspace::most_axes);
  Buffer opinions{};

  void read(const dataset::CheckedTables& tables, const Ensemble& ensemble) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t v = 0; v < views; ++v) {
        if (!tables[v].has(rows[i]) || ensemble.ignores(v)) continue;
        trust[i][v] =
            ensemble.detectors[v].trust(tables[v].values, rows[i], components.row(i * views + v));
      }
    }
  }

  [[nodiscard]] Readings operator[](std::size_t i) const {
    return {components.all().row_slice(i * views, views),
            opinions.all().row_slice(i * views, views)};
  }

  [[nodiscard]] Rows trusted_in(const ViewPair& pair) const {
    Rows both = row_range(0, rows.size());
    std::erase_if(both, [&](auto i) {
      return std::min(trust[i][pair.first], trust[i][pair.second]) < ViewPair::least_trust;
    });
    return both;
  }

  // Of one of the pair's views, in the rows where both are trusted.
  [[nodiscard]] Buffer components_of(const ViewPair& pair, std::size_t view,
                                     const Ensemble& ensemble) const {
    Rows which = trusted_in(pair);
    for (std::size_t& i : which) i = i * views + view;
    return linalg::copy_rows(components.all().col_slice(0, ensemble.detectors[view].components()),
                             which);
  }
};

// For each ensemble, the rows that it may learn from. For each fold, its held-out rows.
struct Samples {
  std::vector<Sample> training;
  std::vector<Sample> held_out;
};

Samples take_samples(const Problem& problem, const HeldOutRows& held_out,
                     std::span<const Candidate* const> voters, std::span<const Ensemble> ensembles,
                     ThreadPool& workers) {
  const Random random = Random(problem.seed).fork(4);
  const std::size_t views = problem.views;
  const Rows rows = sample_rows(problem.data.rows, most_outvoter_rows, random);
  Samples samples;
  for (std::size_t fold = 0; fold < ensembles.size(); ++fold) {
    samples.training.push_back({views, held_out.outside(fold, rows)});
    if (fold == held_out.folds.size()) break;
    // In random order, so that a row's neighbour can stand for another sample.
    Rows places = row_range(held_out.fold_starts[fold], held_out.fold_starts[fold + 1]);
    random.fork(fold).shuffle(places);
    Sample& sample = samples.held_out.emplace_back(Sample{views, places});
    sample.opinions = Buffer(places.size() * views, problem.outputs());
    for (std::size_t i = 0; i < places.size(); ++i) {
      sample.rows[i] = held_out.rows[places[i]];
      for (const Candidate* voter : voters) {
        if (!voter->expert.is_view || voter->trust[places[i]] == 0) continue;
        std::ranges::copy(voter->opinions.row(places[i]),
                          sample.opinions[i * views + voter->plan.tables.front()]);
      }
    }
  }
  workers.run(ensembles.size(), [&](std::size_t fold, std::size_t) {
    samples.training[fold].read(problem.data.tables, ensembles[fold]);
    if (fold < samples.held_out.size())
      samples.held_out[fold].read(problem.data.tables, ensembles[fold]);
  });
  return samples;
}

// One for each ensemble, or none when the two views cannot tell one sample from another.
std::vector<MatchModel> fit_pair(const Problem& problem, const Samples& samples,
                                 std::span<const Ensemble> ensembles, ViewPair pair) {
  const std::size_t folds = samples.held_out.size();
  std::size_t rows = 0;
  for (const Sample& sample : samples.held_out) rows += sample.trusted_in(pair).size();
  if (rows < least_rows) return {};
  std::vector<MatchModel> models(ensembles.size());
  if (problem.uses("canonical variates")) {
    linalg::fit_match_axes(models, ViewPair::most_directions, rows, [&](std::size_t fold) {
      const auto side = [&](const std::vector<Sample>& from, std::size_t view) {
        return fold < from.size() ? from[fold].components_of(pair, view, ensembles[fold])
                                  : Buffer();
      };
      return linalg::MatchFold{
          side(samples.training, pair.first), side(samples.training, pair.second),
          side(samples.held_out, pair.first), side(samples.held_out, pair.second)};
    });
  }
  for (MatchModel& model : models) {  // for the size of the model file
    kernels::round_to_bfloat(model.axes.first);
    kernels::round_to_bfloat(model.axes.second);
  }

  std::vector<MatchModel::Predictors> examples;
  for (std::size_t fold = 0; fold < folds; ++fold) {
    const Sample& sample = samples.held_out[fold];
    const Rows both = sample.trusted_in(pair);
    pair.model = models[fold];
    for (std::size_t at = 0; at < std::min(both.size(), most_outvoter_rows / folds); ++at) {
      for (const std::size_t other : {both[at], both[(at + 1) % both.size()]})
        examples.push_back(
            pair.predictors(problem.target->link(), sample[both[at]], sample[other]));
    }
  }
  if (linalg::fit_match_coefficients(models, examples) < least_gain) return {};
  return models;
}

// Few healthy rows may pass a view's threshold. Nor may most of any one class: there, views that
// do not fit each other are the finding, as when a machine fails.
std::vector<float> fit_thresholds(const Problem& problem, const Samples& samples,
                                  std::span<const Ensemble> ensembles) {
  const dataset::EncodedLabels& strata = problem.target->strata();
  std::vector healthy(problem.views, std::vector<std::vector<float>>(strata.names.size()));
  std::vector<float> suspicions(problem.views);
  for (std::size_t fold = 0; fold < samples.held_out.size(); ++fold) {
    const Sample& sample = samples.held_out[fold];
    for (std::size_t i = 0; i < sample.rows.size(); ++i) {
      ensembles[fold].outvoter.suspect(problem.target->link(), sample[i], sample.trust.row(i),
                                       suspicions);
      for (std::size_t v = 0; v < problem.views; ++v) {
        if (std::isfinite(suspicions[v]))
          healthy[v][strata.codes[sample.rows[i]]].push_back(suspicions[v]);
      }
    }
  }
  // With more views, each is less likely to be the wrong one, and more of them can raise an alarm.
  const auto views = static_cast<float>(problem.views - ensembles.back().ignored_views.size());
  std::vector<float> thresholds;
  for (const auto& classes : healthy) {
    std::vector<float> all = {0};
    for (const std::vector<float>& own : classes) all.insert(all.end(), own.begin(), own.end());
    const float general =
        std::max(1 + std::log(views), linalg::quantile(all, 1 - false_alarms / views));
    float threshold = general;
    for (const std::vector<float>& own : classes) {
      if (own.size() < 3 || linalg::quantile(own, 0.6) <= general) continue;
      threshold = std::max(threshold, linalg::quantile(own, 0.95));
    }
    thresholds.push_back(threshold);
  }
  return thresholds;
}

}  // namespace

void fit_outvoters(const Problem& problem, const HeldOutRows& held_out,
                   std::span<const Candidate* const> voters, std::span<Ensemble> ensembles,
                   ThreadPool& workers) {
  Rows read = row_range(0, problem.views);
  std::erase_if(read, [&](std::size_t v) { return ensembles.back().ignores(v); });
  std::vector<ViewPair> pairs;
  for (std::size_t a = 0; a < read.size(); ++a) {
    for (std::size_t b = a + 1; b < std::min(read.size(), a + 1 + most_partners); ++b) {
      pairs.push_back({read[a], read[b]});
    }
  }
  if (pairs.empty()) return;
  const Samples samples = take_samples(problem, held_out, voters, ensembles, workers);
  std::vector<std::vector<MatchModel>> models(pairs.size());
  workers.run(pairs.size(), [&](std::size_t p, std::size_t) {
    models[p] = fit_pair(problem, samples, ensembles, pairs[p]);
  });
  for (std::size_t p = 0; p < pairs.size(); ++p) {
    for (std::size_t fold = 0; MatchModel & model : models[p])
      ensembles[fold++].outvoter.pairs.push_back(
          {pairs[p].first, pairs[p].second, std::move(model)});
  }
  const std::vector<float> thresholds = fit_thresholds(problem, samples, ensembles);
  for (Ensemble& ensemble : ensembles) ensemble.outvoter.thresholds = thresholds;
}

}  // namespace manyview::fusion
