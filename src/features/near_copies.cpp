#include "features/near_copies.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "features/scaler.hpp"
#include "kernels/sort.hpp"
#include "linalg/nearest.hpp"
#include "linalg/points.hpp"
#include "linalg/quantile.hpp"

// Where rows lie at random in m dimensions, a row's distances d₁ ≤ d₂ ≤ … to the others make
// (dₖ / dₖ₊₁)^(mk) uniform from 0 to 1. A tiny value is a gap after its k nearest rows.

namespace manyview::features {
namespace {

constexpr std::size_t most_copies = 60;  // of one row
constexpr std::size_t least_rows_to_compare = 24;

// Rows that share a flag or a category are near for that alone, so such columns serve only where
// they are many, as genotypes are.
ColumnEncoding graded_columns(const Matrix& values, const ViewSchema& schema, const Rows& rows,
                              std::size_t most) {
  constexpr std::size_t least_coarse = 50;
  ColumnEncoding all = encode_columns(schema), fine, coarse;
  std::erase_if(all, [](EncodedColumn one) { return one.level != EncodedColumn::numeric; });
  Random(0).shuffle(all);
  all.resize(std::min(all.size(), 2 * most));
  const Rows chosen = sample_rows(rows, 100, Random(0));
  Buffer sample(chosen.size(), all.size());
  for (std::size_t i = 0; i < chosen.size(); ++i) read_encoded(values, chosen[i], all, sample[i]);
  const std::vector<std::size_t> known = kernels::sort_columns(sample);
  for (std::size_t j = 0; j < all.size(); ++j) {
    double equal_pairs = 0;
    for (std::size_t i = 1, run = 0; i < known[j]; ++i) {
      run = sample[i][j] == sample[i - 1][j] ? run + 1 : 0;
      equal_pairs += static_cast<double>(run);
    }
    const double ties = 2 * equal_pairs / static_cast<double>(known[j] * known[j] + 1);
    if (2 * known[j] > chosen.size() && ties < 0.7) (ties < 0.15 ? fine : coarse).push_back(all[j]);
  }
  if (coarse.size() >= least_coarse) fine.insert(fine.end(), coarse.begin(), coarse.end());
  fine.resize(std::min(fine.size(), most));
  return fine;
}

// A gap gets a random value, or rows with the same gaps would be near.
Buffer points_of(const Matrix& values, const Rows& rows, const ColumnEncoding& columns) {
  const Scaler scaler = Scaler::fit(Scale::z_scores, values, sample_rows(rows, 500, Random(0)),
                                    columns, Moments::robust);
  Buffer points(rows.size(), columns.size());
  Random random(0);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::span<float> cells = scaler.read(values, rows[i]);
    std::ranges::copy(cells, points[i]);
    for (float* out = points[i]; const float z : scaler.apply(cells)) {
      *out = std::isnan(*out) ? random.normal() : std::clamp(z, -4.0F, 4.0F);
      ++out;
    }
  }
  return points;
}

struct Clump {
  Rows rows;           // the nearest k, and the row itself
  float evidence = 0;  // k ln (dₖ₊₁ / dₖ)
  float radius = 0;    // dₖ
  bool is_tight = false;
};

// The more rows a clump has, the tighter it must be, or any small cluster would count.
Clump clump_of(std::size_t row, std::span<const linalg::Near> near) {
  Clump best;
  std::size_t size = 0;
  for (std::size_t k = 1; k < near.size(); ++k) {
    const float gap = std::log(near[k].distance / std::max(near[k - 1].distance, 1e-3F));
    const auto count = static_cast<float>(k);
    if (!(gap > 0.12F * std::sqrt(count)) || count * gap <= best.evidence) continue;
    best = {{}, count * gap, near[k - 1].distance, gap > 1.1F};
    size = k;
  }
  // Exact twins are judged elsewhere, by how likely they are.
  if (size == 0 || best.radius == 0) return {};
  best.rows = {row};
  for (const linalg::Near& other : near.first(size)) best.rows.push_back(other.row);
  std::ranges::sort(best.rows);
  return best;
}

}  // namespace

std::vector<Rows> find_near_copies(const Matrix& values, const ViewSchema& schema,
                                   const Rows& rows) {
  const std::size_t count = rows.size();
  if (count < least_rows_to_compare) return {};
  // Both keep the work small beside a training's.
  const std::size_t cell_rows = std::clamp<std::size_t>((1 << 24) / count, 256, 4096);
  const std::size_t most_columns =
      std::clamp<std::size_t>((1 << 28) / (count * std::min(count, cell_rows)), 24, 1024);
  const ColumnEncoding columns = graded_columns(values, schema, rows, most_columns);
  if (columns.size() < 3) return {};

  const std::size_t neighbours = std::clamp<std::size_t>(std::min(count, cell_rows) / 10 + 2, 7,
                                                         count > cell_rows ? 12 : most_copies);
  std::vector<Clump> clumps(count);
  std::vector<float> outer_steps, reaches;
  linalg::find_near(points_of(values, rows, columns), row_range(0, count), {neighbours, cell_rows},
                    Random(0), [&](std::size_t i, std::span<const linalg::Near> near) {
                      clumps[i] = clump_of(i, near);
                      const float inner = near[neighbours - 2].distance,
                                  outer = near.back().distance;
                      reaches.push_back(outer);
                      outer_steps.push_back(inner > 0 ? std::log(outer / inner) : 1);
                    });
  const double dimensions =
      std::min<double>(std::numbers::ln2 / static_cast<double>(neighbours - 1) /
                           (linalg::quantile(outer_steps, 0.5) + 1e-9),
                       static_cast<double>(columns.size()));
  // Rows that only share being far out have a gap too.
  const float reach = linalg::quantile(reaches, 0.5);
  const auto is_plain = [&](const Clump& one) {
    return !one.rows.empty() && one.radius < 0.9F * reach;
  };
  // Replicates are each other's nearest, and rows near some common centre are not.
  std::vector<Clump> mutual;
  std::ranges::copy_if(clumps, std::back_inserter(mutual), [&](const Clump& one) {
    return is_plain(one) &&
           std::ranges::all_of(one.rows, [&](auto i) { return clumps[i].rows == one.rows; });
  });
  std::erase_if(clumps, std::not_fn(is_plain));

  // Benjamini and Hochberg's rule. Chance hardly ever gives a large clump its wide gap.
  constexpr std::size_t sizes_tried = 5;
  const auto keep_passing = [&](std::vector<Clump>& all, double rate) {
    std::ranges::stable_sort(all, std::greater(), &Clump::evidence);
    while (!all.empty() &&
           std::exp(-dimensions * all.back().evidence) * static_cast<double>(sizes_tried * count) >
               rate * static_cast<double>(all.size()))
      all.pop_back();
  };
  // Any cohort has a few rows that are just alike. But once it plainly has replicates, a missed one
  // is worse than a false one.
  keep_passing(mutual, 0.3);
  const std::size_t likely = mutual.size();
  keep_passing(mutual, 0.002);
  if (5 * likely >= 2 * count || 10 * mutual.size() >= count) {
    keep_passing(clumps, 0.3);
  } else {
    std::erase_if(clumps = std::move(mutual), [](const Clump& one) { return !one.is_tight; });
  }
  std::vector<Rows> sets;
  sets.reserve(clumps.size());
  for (const Clump& clump : clumps) sets.push_back(items_at<std::size_t>(rows, clump.rows));
  return sets;
}

}  // namespace manyview::features
