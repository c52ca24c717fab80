#include "attribution/traits.hpp"

#include <algorithm>
#include <cmath>

#include "base/messages.hpp"
#include "dataset/outcomes.hpp"
#include "linalg/microaggregation.hpp"

namespace manyview::attribution {
namespace {

constexpr std::size_t most_trait_levels = 50, least_tested_rows = 8;

std::optional<Trait> trait_of(const Covariate& covariate) {
  const dataset::EncodedLabels coded = dataset::encode_labels(covariate.values);
  const std::vector<std::size_t> counts = coded.counts();
  const bool is_measured = std::ranges::all_of(
      coded.names, [](const std::string& text) { return dataset::as_number(text).has_value(); });
  Trait trait{covariate.name, {}};
  Numbers values;
  for (std::size_t level = 0; level < counts.size(); ++level) {
    const bool is_named = !is_measured && counts[level] >= linalg::least_averaged;
    values.push_back(is_measured ? *dataset::as_number(coded.names[level])
                     : is_named  ? static_cast<double>(trait.levels.size())
                                 : NAN);
    if (is_named) trait.levels.push_back(coded.names[level]);
  }
  if ((is_measured ? counts.size() : trait.levels.size()) < 2 ||
      trait.levels.size() > most_trait_levels)
    return {};
  for (const int code : coded.codes) trait.values.push_back(code < 0 ? NAN : values[code]);
  return trait;
}

Trait survival_of(const SampleInfo& info) {
  Trait trait{"survival",
              Numbers(info.values.size(), NAN),
              {},
              dataset::to_follow_ups(info.values, info.statuses, info.event_value, {})};
  metrics::Response response{metrics::Response::Family::cox};
  Rows rows;
  for (const auto [time, event] : trait.follow_ups) {
    if (!std::isnan(time)) rows.push_back(response.values.size());
    response.values.push_back(time);
    response.events.push_back(event ? 1 : 0);
  }
  const Numbers scores = regress(response, rows, {}).residuals;
  for (std::size_t i = 0; i < rows.size(); ++i) trait.values[rows[i]] = scores[i];
  return trait;
}

// Orthonormal columns that span a number's ranks, or a category's levels.
std::vector<Numbers> basis_of(const Trait& trait, const Rows& rows) {
  const Numbers values = items_at<double>(trait.values, rows);
  if (trait.levels.empty())
    return Residuals(rows.size(),
                     {trait.follow_ups.empty() ? metrics::centred_ranks(values) : values})
        .basis();
  std::vector columns(trait.levels.size(), Numbers(rows.size()));
  for (std::size_t i = 0; i < rows.size(); ++i) columns[static_cast<std::size_t>(values[i])][i] = 1;
  std::ranges::reverse(columns);  // so that of two levels the second is the higher
  return Residuals(rows.size(), std::move(columns)).basis();
}

// The sum of the squared canonical correlations.
double shared_between(std::span<const Numbers> a, std::span<const Numbers> b) {
  double sum = 0;
  for (const Numbers& x : a) {
    for (const Numbers& y : b) sum += std::pow(dot(x, y) / static_cast<double>(x.size()), 2);
  }
  return sum;
}

// χ² is too hopeful for a table with cells that expect few samples, so permutations check it.
double permuted_p_value(const Trait& one, const Trait& other, const Rows& rows) {
  constexpr int permutations = 1999;
  Numbers first(one.levels.size()), second(other.levels.size());
  Rows a, b;
  for (const std::size_t row : rows) {
    ++first[a.emplace_back(static_cast<std::size_t>(one.values[row]))];
    ++second[b.emplace_back(static_cast<std::size_t>(other.values[row]))];
  }
  if (std::ranges::min(first) * std::ranges::min(second) >= 5.0 * static_cast<double>(rows.size()))
    return 0;
  const auto statistic = [&] {
    Numbers counts(first.size() * second.size());
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i)
      sum += (2 * counts[a[i] * second.size() + b[i]]++ + 1) / (first[a[i]] * second[b[i]]);
    return sum;
  };
  const double own = statistic();
  double as_large = 0;
  Random random(0);
  for (int i = 0; i < permutations; ++i) {
    random.shuffle(b);
    as_large += statistic() > own - 1e-9 ? 1 : 0;
  }
  return as_large / permutations;
}

// (n − 1) times the shared part is χ². That is Spearman's test for two numbers, Kruskal and
// Wallis's for a number and a category, and Pearson's for two categories. `q_value` gets the
// p-value.
std::optional<TraitTest> test_of(const Trait& trait, const Trait& found) {
  Rows rows = row_range(0, trait.values.size());
  std::erase_if(rows,
                [&](std::size_t row) { return std::isnan(trait.values[row] + found.values[row]); });
  if (rows.size() < least_tested_rows) return {};
  const std::vector<Numbers> a = basis_of(trait, rows), b = basis_of(found, rows);
  if (a.empty() || b.empty()) return {};
  const double shared = shared_between(a, b);
  TraitTest test{
      trait.name, found.levels.empty() ? found.name : "", rows.size(),
      std::sqrt(shared / static_cast<double>(std::min(a.size(), b.size()))),
      metrics::chi_square_tail(static_cast<double>(rows.size() - 1) * shared, a.size() * b.size())};
  if (found.levels.empty()) {
    if (a.size() == 1) test.effect = std::copysign(test.effect, dot(a[0], b[0]));
  } else if (!trait.follow_ups.empty()) {
    test.q_value = metrics::log_rank(follow_ups_by(found, trait));
  } else if (!trait.levels.empty()) {
    test.q_value = std::max(test.q_value, permuted_p_value(trait, found, rows));
  }
  return std::isnan(test.q_value) ? std::nullopt : std::optional(test);
}

}  // namespace

std::vector<Trait> traits_of(const SampleInfo& info, const Run& run) {
  std::vector<Covariate> covariates = info.covariates;
  if (info.statuses.empty() && !info.labels.empty()) covariates.push_back({"labels", info.labels});
  std::vector<Trait> traits;
  Labels left_out;
  for (const Covariate& covariate : covariates) {
    std::optional<Trait> trait = trait_of(covariate);
    trait ? traits.push_back(std::move(*trait)) : left_out.push_back(covariate.name);
  }
  if (!info.statuses.empty()) traits.push_back(survival_of(info));
  if (!left_out.empty()) {
    note(run,
         "not tested, for lack of two numbers, or of 2 to {} levels with five samples each: {}",
         most_trait_levels, quoted_list(left_out));
  }
  return traits;
}

std::vector<TraitTest> test_traits(std::span<const Trait> traits, std::span<const Trait> found) {
  std::vector<TraitTest> tests;
  for (const Trait& trait : traits) {
    for (const Trait& own : found) {
      if (std::optional<TraitTest> test = test_of(trait, own)) tests.push_back(std::move(*test));
    }
  }
  Numbers p_values(tests.size());
  std::ranges::transform(tests, p_values.begin(), &TraitTest::q_value);
  for (std::size_t i = 0; const double q_value : metrics::q_values(p_values))
    tests[i++].q_value = q_value;
  return tests;
}

std::vector<std::vector<FollowUp>> follow_ups_by(const Trait& category, const Trait& survival) {
  std::vector<std::vector<FollowUp>> groups(category.levels.size());
  for (std::size_t row = 0; row < category.values.size(); ++row) {
    if (!std::isnan(category.values[row] + survival.values[row]))
      groups[static_cast<std::size_t>(category.values[row])].push_back(survival.follow_ups[row]);
  }
  return groups;
}

}  // namespace manyview::attribution
