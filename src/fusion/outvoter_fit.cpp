#include "fusion/outvoter_fit.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/bfloat.hpp"
#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/logistic.hpp"
#include "linalg/points.hpp"
#include "linalg/quantile.hpp"

namespace manyview::fusion {
namespace {

using experts::Problem;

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
    std::erase_if(
        both, [&](auto i) { return std::min(trust[i][pair.first], trust[i][pair.second]) < 0.5F; });
    return both;
  }

  [[nodiscard]] Buffer components_of(std::size_t view, Rows which, std::size_t count) const {
    for (std::size_t& i : which) i = i * views + view;
    return linalg::copy_rows(components.all().col_slice(0, count), which);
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

Buffer scaled_columns(const Buffer& axes, const Rows& kept, std::span<const double> variances) {
  Buffer scaled(axes.rows(), kept.size());
  for (std::size_t i = 0; i < axes.rows(); ++i) {
    for (std::size_t k = 0; k < kept.size(); ++k) {
      scaled[i][k] = axes[i][kept[k]] / static_cast<float>(std::sqrt(variances[kept[k]]));
    }
  }
  kernels::round_to_bfloat(scaled);
  return scaled;
}

// Keeps the canonical directions whose variates still correlate in held-out rows.
void fit_axes(const Samples& samples, std::span<const Ensemble> ensembles, double rows,
              std::span<ViewPair> pairs) {
  constexpr std::size_t directions = ViewPair::most_directions;
  std::array<double, directions> uu{}, ww{}, uw{};
  for (std::size_t fold = 0; fold < pairs.size(); ++fold) {
    ViewPair& pair = pairs[fold];
    const auto side = [&](const Sample& sample, std::size_t view) {
      return sample.components_of(view, sample.trusted_in(pair),
                                  ensembles[fold].detectors[view].components());
    };
    const Buffer first = side(samples.training[fold], pair.first);
    const Buffer second = side(samples.training[fold], pair.second);
    if (first.rows() == 0 || first.cols() == 0 || second.cols() == 0) return;
    pair.axes = linalg::canonical_axes(first, second, directions);
    if (fold == samples.held_out.size()) break;
    const Sample& test = samples.held_out[fold];
    Buffer u(test.trusted_in(pair).size(), directions), w = u;
    kernels::multiply(side(test, pair.first), pair.axes.first, u);
    kernels::multiply(side(test, pair.second), pair.axes.second, w);
    for (std::size_t i = 0; i < u.rows(); ++i) {
      for (std::size_t k = 0; k < directions; ++k) {
        uu[k] += u[i][k] * u[i][k] / rows;
        ww[k] += w[i][k] * w[i][k] / rows;
        uw[k] += u[i][k] * w[i][k] / rows;
      }
    }
  }
  Rows kept;
  std::vector<float> correlations;
  for (std::size_t k = 0; k < directions; ++k) {
    const float rho = linalg::believed_correlation(uw[k] / std::sqrt(uu[k] * ww[k] + 1e-12), rows);
    if (rho == 0) continue;
    kept.push_back(k);
    correlations.push_back(rho);
  }
  for (ViewPair& pair : pairs) {
    pair.axes = {scaled_columns(pair.axes.first, kept, uu),
                 scaled_columns(pair.axes.second, kept, ww)};
    pair.correlations = correlations;
  }
}

// One for each ensemble, or none when the two views cannot tell one sample from another.
std::vector<ViewPair> fit_pair(const Problem& problem, const Samples& samples,
                               std::span<const Ensemble> ensembles, const ViewPair& views) {
  std::size_t rows = 0;
  for (const Sample& sample : samples.held_out) rows += sample.trusted_in(views).size();
  if (rows < least_rows) return {};
  std::vector<ViewPair> pairs(ensembles.size(), views);
  if (problem.uses("canonical variates"))
    fit_axes(samples, ensembles, static_cast<double>(rows), pairs);

  const experts::Link& link = problem.target->link();
  Buffer signs(2 * rows, ViewPair::Signs().size());
  std::vector<bool> matches;
  for (std::size_t fold = 0; fold < samples.held_out.size(); ++fold) {
    const Sample& sample = samples.held_out[fold];
    const Rows both = sample.trusted_in(views);
    for (std::size_t at = 0;
         at < std::min(both.size(), most_outvoter_rows / samples.held_out.size()); ++at) {
      for (const std::size_t step : {0, 1}) {
        const Readings other = sample[both[(at + step) % both.size()]];
        std::ranges::copy(pairs[fold].signs(link, sample[both[at]], other), signs[matches.size()]);
        matches.push_back(step == 0);
      }
    }
  }
  const linalg::Logistic fit = linalg::fit_logistic(signs.top(matches.size()), matches, 1);
  if (fit.gain < least_gain) return {};
  for (ViewPair& pair : pairs) std::ranges::copy(fit.coefficients, pair.coefficients.begin());
  return pairs;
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
  std::vector<std::vector<ViewPair>> pairs;
  for (std::size_t a = 0; a < read.size(); ++a) {
    for (std::size_t b = a + 1; b < std::min(read.size(), a + 1 + most_partners); ++b) {
      pairs.push_back({{read[a], read[b]}});
    }
  }
  if (pairs.empty()) return;
  const Samples samples = take_samples(problem, held_out, voters, ensembles, workers);
  workers.run(pairs.size(), [&](std::size_t p, std::size_t) {
    pairs[p] = fit_pair(problem, samples, ensembles, pairs[p].front());
  });
  for (std::vector<ViewPair>& pair : pairs) {
    for (std::size_t fold = 0; fold < pair.size(); ++fold) {
      ensembles[fold].outvoter.pairs.push_back(std::move(pair[fold]));
    }
  }
  const std::vector<float> thresholds = fit_thresholds(problem, samples, ensembles);
  for (Ensemble& ensemble : ensembles) ensemble.outvoter.thresholds = thresholds;
}

}  // namespace manyview::fusion
