#include "features/ranges.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "kernels/sort.hpp"
#include "linalg/least_mean.hpp"

namespace manyview::features {
namespace {

double log_choose(double all, double some) {
  return std::lgamma(all + 1) - std::lgamma(some + 1) - std::lgamma(all - some + 1);
}

}  // namespace

// An end is the mean of the five outermost values. Its fence lies one range further out, which is
// about 7 standard deviations from the mean of a Gaussian. Few rows show less of a range, and a
// long tail goes on further.
Ranges Ranges::fit(const dataset::CheckedTable& table, const Rows& columns) {
  Rows rows = row_range(0, table.present.size());
  std::erase_if(rows, [&](std::size_t row) { return !table.has(row); });
  if (columns.empty()) return {};
  const Rows chosen = sample_rows(rows, 128, Random(0));
  Buffer sample(chosen.size(), columns.size());
  std::vector<linalg::LeastMean> lowest(columns.size()), negated(columns.size());
  std::vector<float> cells(table.values.cols()), known(columns.size());
  for (auto next = chosen.begin(); const std::size_t row : rows) {
    table.values.read_row(row, cells);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const float x = cells[columns[j]];
      lowest[j].add(x);
      negated[j].add(-x);
      known[j] += std::isnan(x) ? 0 : 1;
    }
    if (next == chosen.end() || *next != row) continue;
    std::ranges::copy(items_at<float>(cells, columns), sample[next++ - chosen.begin()]);
  }
  const std::vector<std::size_t> sorted = kernels::sort_columns(sample);

  Ranges ranges;
  std::vector<std::array<double, limit_count>> limits;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const double low = lowest[j].mean(), high = -negated[j].mean();
    if (known[j] < 2 * linalg::least_averaged || sorted[j] == 0 || !(high > low)) continue;
    const double median = sample[sorted[j] / 2][j];
    const auto reach = [&](double end, double quartile, double other_end) {
      const double tail =
          std::abs(end - median) /
          (std::min(4 * std::abs(quartile - median), 1.3 * std::abs(other_end - median)) + 1e-30);
      // In powers of two, from which no sample's value can be worked out.
      const double stretch = std::exp2(std::round(std::log2(std::clamp(tail, 1.0, 256.0))));
      return (high - low) * stretch * std::max(1.0, 16 / std::sqrt(double{known[j]}));
    };
    ranges.columns_.push_back(static_cast<std::int32_t>(columns[j]));
    limits.push_back({low - reach(low, sample[sorted[j] / 4][j], high), low, high,
                      high + reach(high, sample[sorted[j] - 1 - sorted[j] / 4][j], low), known[j]});
  }
  ranges.limits_ = Buffer(limit_count, limits.size());
  for (std::size_t j = 0; j < limits.size(); ++j) {
    for (std::size_t at = 0; at < limit_count; ++at)
      ranges.limits_[at][j] =
          static_cast<float>(std::clamp<double>(limits[j][at], -FLT_MAX, FLT_MAX));
  }
  return ranges;
}

std::size_t Ranges::set_aside(std::span<float> row) const {
  const float *low = limits_[low_fence], *high = limits_[high_fence];
  const auto is_far = [&](std::size_t j) {
    return row[columns_[j]] < low[j] || row[columns_[j]] > high[j];
  };
  std::size_t far = 0;
  for (std::size_t j = 0; j < size(); ++j) far += is_far(j) ? 1 : 0;
  if (far == 0 || 3 * far > size()) return 0;
  for (std::size_t j = 0; j < size(); ++j) {
    if (is_far(j)) row[columns_[j]] = NAN;
  }
  return far;
}

void Ranges::Tally::add(std::span<const float> row) {
  const ConstBlock limits = ranges_.limits_;
  for (std::size_t j = 0; j < counts_.size(); ++j) {
    const float x = row[ranges_.columns_[j]];
    counts_[j].known += std::isnan(x) ? 0 : 1;
    counts_[j].below += x < limits[bottom][j] ? 1 : 0;
    counts_[j].above += x > limits[top][j] ? 1 : 0;
    counts_[j].far += x < limits[low_fence][j] || x > limits[high_fence][j] ? 1 : 0;
  }
}

// If old and new rows are alike, the outermost of them all are drawn from both without replacement.
// At most four old ones lie beyond an end.
Rows Ranges::Tally::shifted() const {
  constexpr double old_beyond = linalg::least_averaged - 1;
  Rows columns;
  for (std::size_t j = 0; j < counts_.size(); ++j) {
    const auto [known, below, above, far] = counts_[j];
    const double old = ranges_.limits_[known_rows][j], beyond = std::max(below, above);
    const bool has_moved =
        2 * beyond > known && log_choose(old, old_beyond) + log_choose(known, beyond) -
                                      log_choose(old + known, beyond + old_beyond) <
                                  std::log(1e-4 / static_cast<double>(counts_.size()));
    if (has_moved || (far >= 5 && 5 * far >= known)) columns.push_back(ranges_.columns_[j]);
  }
  return columns;
}

void save(const Ranges& ranges, const store::Writer& out) {
  out.count("ranges", ranges.size());
  if (ranges.size() == 0) return;
  out.integers("columns", ranges.columns_);
  out.tensor("limits", ranges.limits_);
}

Ranges Ranges::load(const store::Reader& in, std::size_t view_width) {
  Ranges ranges;
  if (in.count("ranges") == 0) return ranges;
  ranges.columns_ = in.integers("columns");
  in.require(std::ranges::all_of(ranges.columns_, [&](std::size_t at) { return at < view_width; }),
             "columns");
  ranges.limits_ = in.tensor("limits", limit_count, ranges.size());
  return ranges;
}

}  // namespace manyview::features
