// Exact t-SNE: van der Maaten and Hinton, "Visualizing Data using t-SNE", JMLR 2008.
#include "validation/map.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/monitor.hpp"
#include "cluster/cluster_count.hpp"
#include "cluster/spaces.hpp"
#include "cmib/encoder.hpp"

namespace manyview::validation {
namespace {

constexpr std::size_t most_points = 800;
constexpr int steps = 400;
constexpr int exaggerated_steps = 100;

using Affinities = std::vector<std::vector<float>>;
using Points = std::vector<Map::Point>;

// p(j | i): a Gaussian around row i, narrowed by bisection until it covers `perplexity` rows.
std::vector<float> neighbour_chances(std::span<const float> lengths, std::size_t i,
                                     double perplexity) {
  std::vector<double> distances;
  for (const double length : lengths) distances.push_back(length * length);
  distances[i] = INFINITY;
  const double nearest = std::ranges::min(distances);
  std::vector<float> chances(distances.size());
  double log_precision = 0;
  for (int halving = 0; halving < 14; ++halving) {
    const double precision = std::exp(log_precision);
    std::ranges::transform(distances, chances.begin(), [&](double distance) {
      return std::exp(precision * (nearest - distance));
    });
    const float total = std::accumulate(chances.begin(), chances.end(), 0.0F);
    double entropy = 0;
    for (float& chance : chances) {
      chance /= total;
      if (chance > 0) entropy -= chance * std::log(chance);
    }
    log_precision += std::ldexp(entropy > std::log(perplexity) ? 16 : -16, -halving);
  }
  return chances;
}

Affinities affinities(ConstBlock distances) {
  const auto count = static_cast<float>(distances.rows);
  Affinities p;
  for (std::size_t i = 0; i < distances.rows; ++i) {
    p.push_back(neighbour_chances(distances.row(i), i, std::min(30.0F, count / 4)));
    for (std::size_t j = 0; j < i; ++j) p[i][j] = p[j][i] = (p[i][j] + p[j][i]) / (2 * count);
  }
  return p;
}

// One step down the gradient 4 Σⱼ (pᵢⱼ − wᵢⱼ / Σw) wᵢⱼ (yᵢ − yⱼ), with w = 1 / (1 + |yᵢ − yⱼ|²).
void descend(const Affinities& p, float exaggeration, Points& points, Points& velocities) {
  Points pulls(points.size());
  Points pushes(points.size());
  double total = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < points.size(); ++j) {
      const float dx = points[i].x - points[j].x;
      const float dy = points[i].y - points[j].y;
      const float w = i == j ? 0 : 1 / (1 + dx * dx + dy * dy);
      pulls[i].x += p[i][j] * w * dx;
      pulls[i].y += p[i][j] * w * dy;
      pushes[i].x += w * w * dx;
      pushes[i].y += w * w * dy;
      total += w;
    }
  }
  // Affinities sum to 1, so the rate grows with the number of points.
  const float rate = static_cast<float>(points.size()) / exaggeration;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (const auto axis : {&Map::Point::x, &Map::Point::y}) {
      const auto force =
          static_cast<float>(pushes[i].*axis / total - exaggeration * pulls[i].*axis);
      points[i].*axis += velocities[i].*axis = 0.8F * velocities[i].*axis + rate * force;
    }
  }
}

Buffer distances_between(const cmib::Model& embedder, const cmib::Inputs& inputs, const Rows& rows,
                         const Run& run) {
  if (embedder.components.empty()) {
    return cluster::distances_between(
        cmib::encode(embedder, cmib::Representation::bottleneck, inputs, rows, run));
  }
  const cluster::Spaces spaces = cluster::Spaces::fit(embedder, rows.size());
  return spaces.distances(spaces.locate(embedder, inputs, rows), spaces.views());
}

}  // namespace

Map Map::coloured_by(const dataset::EncodedLabels& labels) const {
  Map map{labels.names, points};
  for (Point& point : map.points) point.group = labels.codes[point.row];
  return map;
}

Map make_map(const Rows& all, const std::function<Buffer(const Rows&)>& distances, Random random,
             const Run& run) {
  const Rows rows = sample_rows(all, most_points, random.fork(0));
  Map map;
  for (const std::size_t row : rows)
    map.points.push_back(
        {0.01F * random.normal(), 0.01F * random.normal(), dataset::EncodedLabels::none, row});
  Monitor monitor(run, "drawing the map", steps);
  const Affinities p = affinities(distances(rows));
  Points velocities(rows.size());
  for (int step = 0; step < steps; ++step) {
    descend(p, step < exaggerated_steps ? 4 : 1, map.points, velocities);
    monitor.advance(1);
  }
  return map;
}

Map make_map(const cmib::Model& embedder, const Views& views, const Run& run,
             const SampleInfo& samples) {
  const cmib::Inputs inputs = cmib::inputs_of(embedder, views, samples, {run.threads});
  const auto distances = [&](const Rows& rows) {
    return distances_between(embedder, inputs, rows, {run.threads});
  };
  return make_map(inputs.rows(), distances, Random(embedder.options.seed), run);
}

}  // namespace manyview::validation
