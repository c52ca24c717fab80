#include "validation/chance.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "kernels/elementwise.hpp"

namespace manyview::validation {
namespace {

// Fewer units than this can hardly reach the bar by themselves.
constexpr std::size_t enough_units = 10;

// For each tested row, its outcome and how highly it was ranked, in a column for each class.
struct Rankings {
  Buffer truths;
  Buffer ranks;
  std::map<int, Rows> units;
};

// Adds each answer's place from −½ to ½ among those of its repeat. Ties share theirs.
void add_ranks(const Answers& answers, const Rows& repeat, std::size_t column,
               const Rows& positions, Buffer& ranks) {
  const auto score = [&](std::size_t at) {
    const std::span<const float> probabilities = answers.predictions[at].probabilities;
    return probabilities.empty() ? answers.marks[at].value : probabilities[column];
  };
  std::vector<double> sorted(repeat.size());
  std::ranges::transform(repeat, sorted.begin(), score);
  std::ranges::sort(sorted);
  for (const std::size_t at : repeat) {
    const auto ties = std::ranges::equal_range(sorted, score(at));
    const auto twice = static_cast<float>(2 * (ties.begin() - sorted.begin()) + std::ssize(ties));
    ranks[positions[answers.marks[at].row]][column] +=
        twice / static_cast<float>(2 * sorted.size()) - 0.5F;
  }
}

Rankings rank(const Judge& judge, const Splits& splits, const Answers& answers) {
  Rows positions(splits.units.size(), SIZE_MAX), rows;
  for (const Mark& answer : answers.marks) {
    if (positions[answer.row] != SIZE_MAX) continue;
    positions[answer.row] = rows.size();
    rows.push_back(answer.row);
  }
  const std::span<const float> residuals = judge.target().residuals();
  const std::size_t columns = residuals.empty() ? judge.strata().names.size() : 1;
  Rankings all{Buffer(rows.size(), columns), Buffer(rows.size(), columns), {}};
  for (std::size_t i = 0; const std::size_t row : rows) {
    all.truths[i][residuals.empty() ? judge.strata().codes[row] : 0] =
        residuals.empty() ? 1 : residuals[row];
    all.units[splits.units[row]].push_back(i++);
  }
  std::vector<Rows> repeats(splits.repeats);
  for (std::size_t at = 0; const Mark& mark : answers.marks)
    repeats[mark.fold / splits.per_repeat()].push_back(at++);
  for (const Rows& repeat : repeats) {
    for (std::size_t k = 0; k < columns; ++k) add_ranks(answers, repeat, k, positions, all.ranks);
  }
  return all;
}

void centre_within(const Rows& rows, Buffer& values) {
  std::vector<double> sums(values.cols());
  for (const std::size_t i : rows) {
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += values[i][k];
  }
  for (const std::size_t i : rows) {
    for (std::size_t k = 0; k < sums.size(); ++k)
      values[i][k] -= static_cast<float>(sums[k] / static_cast<double>(rows.size()));
  }
}

void scale_columns(Buffer& values) {
  for (std::size_t k = 0; k < values.cols(); ++k) {
    float squares = 1e-6F;
    for (std::size_t i = 0; i < values.rows(); ++i) squares += values[i][k] * values[i][k];
    for (std::size_t i = 0; i < values.rows(); ++i) values[i][k] /= std::sqrt(squares);
  }
}

// Σ truth · rank in standard deviations. The variance is what random pairs of rows give, or, when
// `by_units`, what the units' own sums give if that is more.
double z_score(Rankings all, bool by_units) {
  constexpr int pairings = 32;
  const Rows rows = row_range(0, all.ranks.rows());
  for (Buffer* values : {&all.truths, &all.ranks}) {
    if (by_units) centre_within(rows, *values);
    for (const auto& [unit, own] : all.units) {
      if (!by_units) centre_within(own, *values);
    }
  }
  scale_columns(all.truths);
  double total = 0, of_units = 0, of_pairs = 0;
  Random random(0);
  for (const auto& [unit, own] : all.units) {
    double sum = 0;
    for (const std::size_t i : own) {
      sum += kernels::dot(all.truths.row(i), all.ranks.row(i));
      for (int pairing = 0; pairing < pairings; ++pairing) {
        const std::size_t other =
            by_units ? random.below(rows.size()) : own[random.below(own.size())];
        of_pairs += std::pow(kernels::dot(all.truths.row(i), all.ranks.row(other)), 2) / pairings;
      }
    }
    total += sum;
    if (by_units && own.size() > 1) of_units += sum * sum;
  }
  return total / std::sqrt(std::max({of_pairs, of_units, 1e-9}));
}

}  // namespace

bool beats_chance(const Judge& judge, const Splits& splits, const Answers& answers) {
  // In cross-validation each of two rows helps to predict the other, which doubles the variance.
  const double bar = 1.645 * (splits.design == Design::saved_model ? 1 : std::numbers::sqrt2);
  const Rankings all = rank(judge, splits, answers);
  if (z_score(all, true) > bar) return true;
  // A few sites are each large, so the ranking within them can settle it.
  return all.units.size() < enough_units && z_score(all, false) > bar;
}

}  // namespace manyview::validation
