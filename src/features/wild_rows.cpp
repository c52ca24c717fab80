#include "features/wild_rows.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/nearest.hpp"
#include "linalg/points.hpp"
#include "linalg/quantile.hpp"

namespace manyview::features {
namespace {

constexpr std::size_t least_rows = 10;
constexpr std::size_t least_group = 5;
constexpr std::size_t most_compared = 500;

// Three times the median length, or more where lengths vary widely, as in a narrow view.
float fence_of(const std::vector<float>& lengths) {
  const float median = linalg::quantile(lengths, 0.5);
  if (median == 0) return 0;
  const float upper = linalg::quantile(lengths, 0.75) / median;
  // In logs, 7.5 times the distance to the quartile is 5 standard deviations.
  return median * std::clamp(std::pow(upper, 7.5F), 3.0F, 1e6F);
}

}  // namespace

WildRows find_wild_rows(const Features& view, const dataset::CheckedTables& tables,
                        std::span<const std::size_t> rows) {
  if (rows.size() < least_rows) return {};
  Batch scaled;
  std::vector<float> lengths;
  for (const std::size_t& row : rows) {
    view.fill(tables, {&row, 1}, scaled);
    lengths.push_back(linalg::length_of(scaled.block().row(0)));
  }
  WildRows wild{.rows = {}, .limit = fence_of(lengths)};
  const auto rows_beyond_limit = [&] {
    Rows far;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (lengths[i] > wild.limit) far.push_back(rows[i]);
    }
    return far;
  };
  const Rows far = rows_beyond_limit();
  const std::size_t most = std::clamp<std::size_t>(rows.size() / 10, 1, most_compared);
  if (wild.limit == 0 || far.size() > most) return {};

  // A row is of a group when enough others lie within 60° of it: u · v − ½ > 0 at length 1.
  view.fill(tables, far, scaled);
  std::vector<float> far_lengths;
  far_lengths.reserve(far.size());
  for (std::size_t i = 0; i < far.size(); ++i) {
    far_lengths.push_back(linalg::to_unit_length(scaled.dense.row(i)));
  }
  if (far.size() >= least_group) {
    Buffer space;
    const ConstBlock closeness = linalg::Landmarks(scaled.block()).closeness(scaled.block(), space);
    for (std::size_t i = 0; i < far.size(); ++i) {
      const std::size_t near =
          std::ranges::count_if(closeness.row(i), [](float x) { return x > 0; });
      if (near >= least_group) wild.limit = std::max(wild.limit, 1.2F * far_lengths[i]);
    }
  }
  wild.rows = rows_beyond_limit();
  return wild;
}

}  // namespace manyview::features
