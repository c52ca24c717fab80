#include "features/relevance.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace manyview::features {
namespace {

constexpr std::size_t most_relevance_rows = 20'000;
// A column that matters only beside another can still be learnt.
constexpr float least_gain = 0.03F;

// Wilson and Hilferty's cube root.
double as_normal(double chi_squared, double freedom) {
  const double variance = 2 / (9 * freedom);
  return (std::cbrt(chi_squared / freedom) - 1 + variance) / std::sqrt(variance);
}

// How far each column's class means differ, by a one-way analysis of variance, on a scale where an
// idle column is N(0, 1). `add_row(row, add)` calls `add(column, value)` for a row's values.
template <class AddRow>
std::vector<double> significance(std::size_t width, std::span<const std::size_t> rows,
                                 const Outcome& outcome, const AddRow& add_row) {
  const dataset::EncodedLabels& labels = outcome.strata;
  Rows by_class = sample_rows({rows.begin(), rows.end()}, most_relevance_rows, Random(0));
  std::ranges::stable_sort(by_class, {}, [&](std::size_t row) { return labels.codes[row]; });
  std::vector<float> class_sums(width), sums(width), between(width), squares(width),
      products(width);
  double residual_sum = 0, residual_squares = 0;
  double classes = 0;
  for (auto row = by_class.begin(); row != by_class.end(); ++classes) {
    const auto first = row;
    std::ranges::fill(class_sums, 0.0F);
    for (; row != by_class.end() && labels.codes[*row] == labels.codes[*first]; ++row) {
      const float residual = outcome.residuals.empty() ? 0 : outcome.residuals[*row];
      residual_sum += residual;
      residual_squares += residual * residual;
      add_row(*row, [&](std::size_t column, float x) {
        class_sums[column] += x;
        squares[column] += x * x;
        products[column] += residual * x;
      });
    }
    for (std::size_t i = 0; i < width; ++i) {
      between[i] += class_sums[i] * class_sums[i] / static_cast<float>(row - first);
      sums[i] += class_sums[i];
    }
  }
  const auto count = static_cast<double>(std::max<std::size_t>(by_class.size(), 1));
  const double residual_scatter = residual_squares - residual_sum * residual_sum / count;
  std::vector<double> scores(width);
  for (std::size_t i = 0; i < width; ++i) {
    const double of_mean = double{sums[i]} * sums[i] / count;
    const double scatter = std::max(squares[i] - of_mean, 1e-4 * of_mean) + 1e-9;
    scores[i] = as_normal(count * std::max(between[i] - of_mean, 0.0) / scatter,
                          std::max(classes - 1, 1.0));
    if (residual_scatter <= 0) continue;
    // A trend is the likelier, and is seen with fewer rows. The strata still catch a bend.
    const double covariation = products[i] - residual_sum * sums[i] / count;
    scores[i] =
        std::max(scores[i] - 1.5,
                 as_normal(count * covariation * covariation / scatter / residual_scatter, 1));
  }
  return scores;
}

std::vector<double> significance(const Scaler& scaler, const Matrix& values,
                                 std::span<const std::size_t> rows, const Outcome& outcome) {
  const auto add_row = [&](std::size_t row, const auto& add) {
    const std::span<const float> z = scaler.apply(scaler.read(values, row));
    for (std::size_t i = 0; i < z.size(); ++i) add(i, z[i]);
  };
  return significance(scaler.outputs(), rows, outcome, add_row);
}

// Efron's two groups: idle scores are N(0, 1), real ones N(shift, 1). EM fits the share and shift.
std::vector<float> chances_of_being_real(const std::vector<double>& scores) {
  std::vector<float> chances(scores.size());
  double share = 0.5;
  double shift = 3;
  for (int iteration = 0; iteration < 20; ++iteration) {
    double count = 1;  // both start from one imagined real column
    double sum = 2;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      const double odds_against = (1 - share) / share * std::exp(shift * (shift / 2 - scores[i]));
      chances[i] = static_cast<float>(1 / (1 + odds_against));
      count += chances[i];
      sum += chances[i] * std::min(scores[i], 5.0);
    }
    share = count / static_cast<double>(scores.size() + 2);
    shift = std::max(1.0, sum / count);
  }
  return chances;
}

Rows highest(const std::vector<double>& scores, std::size_t count) {
  Rows order = row_range(0, scores.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return scores[i]; });
  order.resize(std::min(count, order.size()));
  std::ranges::sort(order);
  return order;
}

}  // namespace

Scaler fit_relevant(Scale scale, const Matrix& values, std::span<const std::size_t> rows,
                    ColumnEncoding encoding, const Outcome& outcome, std::size_t most) {
  Scaler scaler = Scaler::fit(scale, values, rows, encoding, Moments::robust);
  const std::vector<double> scores = significance(scaler, values, rows, outcome);
  const std::vector<float> chances = chances_of_being_real(scores);
  ColumnEncoding kept;
  std::vector<float> gains;
  double strongest = 1;
  for (const double score : scores) strongest = std::max(strongest, score);
  for (const std::size_t i : highest(scores, most)) {
    kept.push_back(encoding[i]);
    // An ordered outcome has many real columns, of which the strongest must not be outnumbered.
    const float strength = outcome.residuals.empty() ? 1 : std::max(scores[i], 1.0) / strongest;
    gains.push_back(strength * (least_gain + (1 - least_gain) * chances[i]));
  }
  if (kept.size() < encoding.size())
    scaler = Scaler::fit(scale, values, rows, std::move(kept), Moments::robust);
  scaler.emphasise(gains);
  return scaler;
}

ColumnEncoding most_relevant(const Matrix& values, std::span<const std::size_t> rows,
                             ColumnEncoding encoding, const Outcome& outcome, std::size_t most) {
  if (encoding.size() <= most) return encoding;
  const auto add_sparse = [&](std::size_t row, const auto& add) {
    dataset::for_each_nonzero(values, row,
                              [&](std::uint32_t column, float x) { add(column, std::asinh(x)); });
  };
  const std::vector<double> scores =
      values.is_sparse() && encoding.size() == values.cols()
          ? significance(values.cols(), rows, outcome, add_sparse)
          : significance(Scaler::fit(Scale::z_scores, values, rows, encoding, Moments::robust),
                         values, rows, outcome);
  ColumnEncoding kept;
  for (const std::size_t i : highest(scores, most)) kept.push_back(encoding[i]);
  return kept;
}

bool follows_outcome(std::span<const std::size_t> rows, const Outcome& outcome,
                     double least_correlation, const std::function<float(std::size_t)>& number) {
  const auto add_row = [&](std::size_t row, const auto& add) { add(0, number(row)); };
  const auto count = static_cast<double>(std::min(rows.size(), most_relevance_rows));
  return significance(1, rows, outcome, add_row)[0] >
         std::max(3.1, as_normal(least_correlation * least_correlation * count, 1));
}

bool size_is_relevant(const Matrix& values, std::span<const std::size_t> rows,
                      const Outcome& outcome) {
  const auto add_row = [&](std::size_t row, const auto& add) {
    double length = 0;
    dataset::for_each_nonzero(values, row, [&](std::uint32_t, double x) { length += x * x; });
    add(0, static_cast<float>(length > 0 ? std::log(length) : 0));
  };
  // Many rows make the slightest difference significant, so the bar rises with their number.
  const double bar =
      3 + std::cbrt(static_cast<double>(std::min(rows.size(), most_relevance_rows))) / 2;
  return significance(1, rows, outcome, add_row)[0] > bar;
}

}  // namespace manyview::features
