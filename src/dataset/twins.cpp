#include "dataset/twins.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

namespace manyview::dataset {
namespace {

constexpr std::size_t least_distinct_rows = 10;

std::uint64_t hash_of(std::span<const CheckedTable> tables, std::size_t row) {
  std::uint64_t hash = 0;
  const auto add = [&](std::uint64_t bits) {
    hash = std::rotl(hash ^ bits, 29) * 0x9e3779b97f4a7c15;
  };
  for (const CheckedTable& table : tables) {
    add(table.has(row) ? 1 : 2);
    if (!table.has(row)) continue;
    for_each_nonzero(table.values, row, [&](std::uint64_t column, float x) {
      add(column << 32 | std::bit_cast<std::uint32_t>(x));
    });
  }
  return hash;
}

// −ln of the chance that an unrelated row equals a given one, if columns are independent.
class Surprise {
 public:
  Surprise(std::span<const CheckedTable> tables, const Rows& distinct) : tables_(tables) {
    for (const CheckedTable& table : tables) {
      Sample& sample = samples_.emplace_back();
      const std::size_t most =
          std::clamp<std::size_t>(500'000 / std::max<std::size_t>(table.values.cols(), 1), 10, 200);
      for (auto row = distinct.begin(); row != distinct.end() && sample.rows < most; ++row) {
        if (!table.has(*row)) continue;
        for_each_nonzero(table.values, *row, [&](std::uint32_t column, float x) {
          sample.cells.emplace_back(column, x);
        });
        ++sample.rows;
      }
      std::ranges::sort(sample.cells);
    }
  }

  // Zeros and gaps count for nothing, since they tend to come together. So may equal values, as
  // along a lost chromosome, and `each_value_once` allows for that.
  [[nodiscard]] double of(std::size_t row, bool each_value_once) const {
    double sum = 0;
    std::set<float> seen;
    for (std::size_t v = 0; v < tables_.size(); ++v) {
      if (!tables_[v].has(row)) continue;
      for_each_nonzero(tables_[v].values, row, [&](std::uint32_t column, float x) {
        if (each_value_once && !seen.insert(x).second) return;
        const auto equal = std::ranges::equal_range(samples_[v].cells, std::pair(column, x));
        sum += std::log(static_cast<double>(samples_[v].rows + 1) /
                        static_cast<double>(equal.size() + 1));
      });
    }
    return sum;
  }

 private:
  struct Sample {
    std::vector<std::pair<std::uint32_t, float>> cells;
    std::size_t rows = 0;
  };
  std::span<const CheckedTable> tables_;
  std::vector<Sample> samples_;
};

}  // namespace

std::vector<Rows> find_twins(std::span<const CheckedTable> tables, const Rows& rows,
                             bool is_whole_row) {
  std::vector<std::pair<std::uint64_t, std::size_t>> hashed;
  hashed.reserve(rows.size());
  for (const std::size_t row : rows) hashed.emplace_back(hash_of(tables, row), row);
  std::ranges::sort(hashed);
  Rows distinct;  // in random order
  std::vector<Rows> sets;
  for (std::size_t at = 0; at < hashed.size(); ++at) {
    if (at == 0 || hashed[at].first != hashed[at - 1].first) {
      distinct.push_back(hashed[at].second);
      continue;
    }
    if (sets.empty() || sets.back().front() != distinct.back()) sets.push_back({distinct.back()});
    sets.back().push_back(hashed[at].second);
  }
  if (sets.empty() || distinct.size() < least_distinct_rows) return {};

  // Among n rows, chance gives each n e^−surprise twins, and related columns give more. So a lone
  // pair must be far more surprising than the twins of a cohort in which most rows have some.
  const Surprise surprise(tables, distinct);
  const double log_rows = std::log(static_cast<double>(rows.size()));
  std::vector<Rows> likely, sure;
  std::size_t likely_rows = 0;
  for (const Rows& set : sets) {
    if (surprise.of(set.front(), !is_whole_row) > 2 * log_rows + 6) sure.push_back(set);
    if (surprise.of(set.front(), false) <= log_rows + 2) continue;
    likely.push_back(set);
    likely_rows += set.size();
  }
  return 2 * likely_rows > rows.size() ? likely : sure;
}

}  // namespace manyview::dataset
