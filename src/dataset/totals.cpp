#include "dataset/totals.hpp"

#include <algorithm>
#include <cmath>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/rows.hpp"
#include "base/spelling.hpp"

namespace manyview::dataset {
namespace {

constexpr std::size_t most_summary_rows = 3;  // as of a total, a mean and a standard deviation

struct Sums {
  double count = 0, nonzeros = 0, sum = 0, size = 0, squares = 0;
};

// Within rounding, in nearly every column that could tell. A sample can be near the mean in a few.
bool sums_up(std::span<const float> row, std::span<const Sums> above) {
  double columns = 0, sums = 0, means = 0;
  for (std::size_t j = 0; j < row.size(); ++j) {
    const auto [count, nonzeros, sum, size, squares] = above[j];
    const double mean = sum / count, spread = std::sqrt(squares / count - mean * mean);
    if (std::isnan(row[j]) || nonzeros < 3 || !(spread > 0)) continue;
    ++columns;
    sums += std::abs(row[j] - sum) < 1e-4 * size ? 1 : 0;
    means += std::abs(row[j] - mean) < 0.01 * spread ? 1 : 0;
  }
  return (sums >= 2 && sums > 0.8 * columns) || (means >= 4 && means > 0.8 * columns);
}

}  // namespace

bool is_total(std::string_view name) {
  constexpr std::array words = {"total", "totals", "grandtotal", "sum", "mean", "average"};
  return std::ranges::count(words, loose_name(name)) > 0;
}

void drop_totals(Table& table, const std::string& where, const Run& run) {
  std::size_t rows = table.ids.size();
  while (rows > 0 && !table.values.has_row(rows - 1)) --rows;
  std::vector<float> cells(table.values.cols());
  std::vector<Sums> above(std::min<std::size_t>(cells.size(), 32));
  for (std::size_t row = 0; row < rows; ++row) {
    table.values.read_row(row, cells);
    if (row > 0 && row + most_summary_rows >= rows &&
        (is_total(table.ids[row]) || sums_up(std::span(cells).first(above.size()), above))) {
      table.ids.resize(rows);
      note(run, "{}: the last rows sum up the others, and are no samples: {}", where,
           quoted_list(std::span(table.ids).subspan(row)));
      table.ids.resize(row);
      table.values = table.values.select_rows(row_range(0, row));
      return;
    }
    for (std::size_t j = 0; j < above.size(); ++j) {
      const double x = cells[j];
      if (std::isnan(x) || (!table.columns.empty() && !table.columns[j].levels.empty())) continue;
      const auto [count, nonzeros, sum, size, squares] = above[j];
      above[j] = {count + 1, nonzeros + (x != 0 ? 1 : 0), sum + x, size + std::abs(x),
                  squares + x * x};
    }
  }
}

}  // namespace manyview::dataset
