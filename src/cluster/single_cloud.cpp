#include "cluster/single_cloud.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/thread_pool.hpp"
#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/kmeans.hpp"
#include "linalg/points.hpp"
#include "linalg/principal_axes.hpp"

namespace manyview::cluster {
namespace {

constexpr std::size_t most_rows = 1500;
constexpr std::size_t least_rows = 8;
constexpr std::size_t most_axes = 20;
constexpr std::size_t most_trial_clusters = 40;
constexpr std::size_t references = 16;

// Rows on their principal axes, and the variance along each.
struct Scores {
  Buffer points;
  std::vector<float> variances;
};

Scores scores_of(const cmib::Model& embedder, const cmib::Inputs& inputs, const Rows& views,
                 const Rows& rows) {
  std::size_t width = 0;
  for (const std::size_t v : views) width += inputs.tables[v].values.cols();
  Buffer joined(rows.size(), width);
  for (std::size_t first = 0; const std::size_t v : views) {
    const Matrix& values = inputs.tables[v].values;
    const double variance = kernels::sum(embedder.components[v].variances) + 1e-12;
    const auto gain = static_cast<float>(std::sqrt(*embedder.summary[v].weight / variance));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      kernels::add_scaled(joined.row(i).subspan(first, values.cols()), gain, values.row(rows[i]));
    }
    first += values.cols();
  }
  linalg::centre(joined);
  const std::size_t count = std::min({2 * most_axes, width, rows.size() - 1});
  auto [axes, variances] = linalg::principal_axes(joined, count, Random(0), 6);
  Buffer points(rows.size(), count);
  kernels::multiply(joined, axes, points);
  return {std::move(points), std::move(variances)};
}

// Uncorrelated columns with exactly these variances, so that only the shape differs from the data.
Buffer draw_reference(std::size_t rows, std::span<const float> variances, bool even,
                      Random random) {
  Buffer columns(variances.size(), rows);
  for (std::size_t j = 0; j < columns.rows(); ++j) {
    const std::span<float> column = columns.row(j);
    for (float& x : column) x = even ? random.uniform() : random.normal();
    const float mean = kernels::sum(column) / static_cast<float>(rows);
    for (float& x : column) x -= mean;
    for (std::size_t earlier = 0; earlier < j; ++earlier) {
      kernels::add_scaled(column, -kernels::dot(column, columns.row(earlier)),
                          columns.row(earlier));
    }
    linalg::to_unit_length(column);
  }
  Buffer points(rows, variances.size());
  for (std::size_t j = 0; j < columns.rows(); ++j) {
    const float gain = std::sqrt(variances[j] * static_cast<float>(rows));
    for (std::size_t i = 0; i < rows; ++i) points[i][j] = gain * columns[j][i];
  }
  return points;
}

// Whether k-means in k dimensions leaves clearly less spread in the data than in the references.
// The least gap keeps a trifling departure from counting, once there are many rows. It grows with
// k, since many centres also fit the grain of discrete noise.
bool beats_reference(const Scores& scores, std::size_t k, bool even, const Run& run) {
  const std::size_t width = std::min({k, most_axes, scores.points.cols()});
  std::vector<double> spreads(references + 1);
  Monitor monitor(run, "testing for a single cloud", static_cast<double>(spreads.size()));
  ThreadPool workers(std::min(thread_count(run), scores.points.rows() / 100 + 1), &monitor);
  workers.run(spreads.size(), [&](std::size_t i, std::size_t) {
    const Buffer points =
        i == references ? linalg::copy_rows(scores.points.all().col_slice(0, width),
                                            row_range(0, scores.points.rows()))
                        : draw_reference(scores.points.rows(),
                                         std::span(scores.variances).first(width), even, Random(i));
    spreads[i] = std::log(linalg::kmeans(points, k, Random(i), {1}, 3).inertia + 1e-12);
    monitor.advance(1);
  });
  double mean = 0;
  double variance = 0;
  for (const double x : std::span(spreads).first(references)) mean += x / references;
  for (const double x : std::span(spreads).first(references))
    variance += (x - mean) * (x - mean) / (references - 1);
  const double least_gap = even ? 0.02 : 0.06 + 0.005 * static_cast<double>(k);
  return mean - spreads.back() > std::max(3.5 * std::sqrt(variance), least_gap);
}

Evidence evidence_in(const Scores& scores, std::size_t count, const Run& run) {
  std::set<std::size_t> counts{2, 3,  5,
                               8, 13, std::clamp<std::size_t>(count, 2, most_trial_clusters)};
  std::erase_if(counts, [&](std::size_t k) { return 3 * k > scores.points.rows(); });
  Evidence evidence = Evidence::single_cloud;
  for (const std::size_t k : counts) {
    if (!beats_reference(scores, k, false, run)) continue;
    if (beats_reference(scores, k, true, run)) return Evidence::groups;
    evidence = Evidence::continuum;
  }
  return evidence;
}

}  // namespace

Evidence evidence_of_groups(const cmib::Model& embedder, const cmib::Inputs& inputs,
                            std::size_t count, const Run& run) {
  const Rows sound = inputs.sound_rows();
  const auto rows_with = [&](const Rows& views) {
    Rows rows = sound;
    for (const std::size_t v : views)
      std::erase_if(rows, [&](std::size_t row) { return !inputs.tables[v].has(row); });
    return rows;
  };
  // Gaps would make groups of their own. So where most rows have one, each view is tested alone.
  std::vector<Rows> tests = {row_range(0, inputs.tables.size())};
  if (2 * rows_with(tests.front()).size() < sound.size()) {
    tests.clear();
    for (std::size_t v = 0; v < inputs.tables.size(); ++v) {
      const double share = *embedder.summary[v].weight * static_cast<double>(inputs.tables.size());
      if (share > 0.5) tests.push_back({v});
    }
  }
  Evidence evidence = Evidence::single_cloud;
  for (const Rows& views : tests) {
    // The rows that share a rare column look like a group, even when the columns are independent.
    const auto is_sparse_noise = [&](std::size_t v) {
      const features::Projection& projection = embedder.components[v].projection;
      return projection.scale().is_sparse() && projection.structure() < 0.15F;
    };
    if (std::ranges::all_of(views, is_sparse_noise)) continue;
    const Rows rows = sample_rows(rows_with(views), most_rows, Random(0));
    if (rows.size() < least_rows) return Evidence::groups;
    evidence =
        std::max(evidence, evidence_in(scores_of(embedder, inputs, views, rows), count, run));
    if (evidence == Evidence::groups) break;
  }
  return evidence;
}

}  // namespace manyview::cluster
