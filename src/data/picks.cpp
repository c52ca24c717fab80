#include "data/picks.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace manyview::data {

Picks all_picks(const ViewSchema& schema) {
  Picks picks;
  for (std::uint32_t column = 0; column < schema.width; ++column) {
    const std::size_t levels = schema.columns.empty() ? 0 : schema.columns[column].levels.size();
    if (levels == 0) picks.push_back({column, Pick::numeric});
    for (std::size_t level = 0; level < levels; ++level) {
      picks.push_back({column, static_cast<int>(level)});
    }
  }
  return picks;
}

void read_picks(const Matrix& values, std::size_t row, const Picks& picks, float* out) {
  thread_local std::vector<float> cells;
  if (cells.size() < values.cols()) cells.resize(values.cols());
  values.read_row(row, cells);
  for (const auto [column, level] : picks) {
    const float x = cells[column];
    const bool as_it_is = level == Pick::numeric || std::isnan(x);
    *out++ = as_it_is ? x : static_cast<float>(x == static_cast<float>(level));
  }
}

Picks most_telling(const Picks& picks, std::size_t count, const Matrix& values,
                   std::span<const std::size_t> rows, const Coded& labels) {
  if (picks.size() <= count) return picks;
  struct Sums {
    double count = 0, sum = 0, squares = 0;
    double class_count = 0, class_sum = 0;
    double between = 0;  // Σ over classes of (class sum)² / (class count)
  };
  std::vector<Sums> sums(picks.size());
  std::vector<float> cells(picks.size());
  Rows by_class(rows.begin(), rows.end());
  std::ranges::stable_sort(by_class, {}, [&](std::size_t row) { return labels.codes[row]; });
  for (std::size_t at = 0; at < by_class.size(); ++at) {
    read_picks(values, by_class[at], picks, cells.data());
    const bool class_ends =
        at + 1 == by_class.size() || labels.codes[by_class[at + 1]] != labels.codes[by_class[at]];
    for (std::size_t i = 0; i < cells.size(); ++i) {
      Sums& s = sums[i];
      if (const double x = cells[i]; !std::isnan(x)) {
        s.class_count += 1;
        s.class_sum += x;
        s.squares += x * x;
      }
      if (!class_ends || s.class_count == 0) continue;
      s.between += s.class_sum * s.class_sum / s.class_count;
      s.count += std::exchange(s.class_count, 0);
      s.sum += std::exchange(s.class_sum, 0);
    }
  }
  // The variance that the classes explain, times the rows seen, ranks columns as F does.
  const auto score = [&](std::size_t i) {
    const Sums& s = sums[i];
    const double of_mean = s.sum * s.sum / std::max(s.count, 1.0);
    const double total = s.squares - of_mean;
    return total > 1e-12 * s.squares ? s.count * (s.between - of_mean) / total : -1;
  };
  Rows order = row_range(0, picks.size());
  std::ranges::stable_sort(order, std::greater(), score);
  order.resize(count);
  std::ranges::sort(order);
  Picks kept;
  for (const std::size_t i : order) kept.push_back(picks[i]);
  return kept;
}

}  // namespace manyview::data
