#include "cluster/spaces.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/bfloat.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/nearest.hpp"
#include "linalg/points.hpp"

namespace manyview::cluster {
namespace {

constexpr std::size_t most_components = 50;

// Halfway to white, as the refiner has it, but less so where even the first axis is not far above
// the noise. In a few dimensions the angle alone would scatter a cluster that lies at the centre,
// so a constant coordinate lifts the points off it.
std::vector<float> gains_for(const cmib::ViewComponents& view) {
  const auto variances =
      std::span(view.variances).first(std::min(view.variances.size(), most_components));
  const float noise = 1 - view.projection.structure();
  const float floor = (4 * noise * noise + 1e-4F) * std::ranges::max(variances) + 1e-12F;
  std::vector<float> gains;
  float total = 0;
  for (const float variance : variances) {
    gains.push_back(std::pow(variance + floor, -0.25F));
    total += variance * gains.back() * gains.back();
  }
  const float lift = std::min(3.0F / static_cast<float>(gains.size()), 1.0F);
  gains.push_back(total > 0 ? lift * std::sqrt(total) : 1);
  return gains;
}

}  // namespace

Spaces Spaces::fit(const cmib::Model& embedder, std::size_t rows) {
  Spaces spaces;
  // What networks learn from few rows depends much on their seed.
  spaces.learnt_weight_ *= std::min(static_cast<float>(rows) / 400, 1.0F);
  for (const cmib::ViewComponents& view : embedder.components) {
    spaces.gains_.push_back(gains_for(view));
  }
  spaces.lay_out(embedder);
  return spaces;
}

void Spaces::lay_out(const cmib::Model& embedder) {
  const auto add = [&](std::size_t columns, double weight) {
    const std::size_t first = spaces_.empty() ? 0 : kernels::padded(width());
    spaces_.push_back({first, columns, static_cast<float>(weight)});
  };
  for (std::size_t v = 0; v < views(); ++v) add(gains_[v].size(), *embedder.summary[v].weight);
  if (!embedder.refiner) return;
  add(embedder.dim(), learnt_weight_);
  add(embedder.dim(), learnt_weight_);
}

bool Spaces::has(std::span<const float> point, std::size_t space) const {
  // A view's last coordinate is its positive constant.
  return space >= views() || point[spaces_[space].first + spaces_[space].width - 1] > 0;
}

Buffer Spaces::locate(const cmib::Model& embedder, const cmib::Inputs& inputs,
                      std::span<const std::size_t> rows) const {
  constexpr std::size_t chunk = 96;
  Buffer points(rows.size(), width());
  for (std::size_t v = 0; v < views(); ++v) {
    const std::vector<float>& gains = gains_[v];
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!inputs.tables[v].has(rows[i])) continue;
      const std::span<const float> components = inputs.tables[v].values.row(rows[i]);
      const std::span<float> place = points.row(i).subspan(spaces_[v].first, gains.size());
      for (std::size_t j = 0; j + 1 < gains.size(); ++j) place[j] = gains[j] * components[j];
      place.back() = gains.back();
      linalg::to_unit_length(place);
    }
  }
  cmib::Encoder encoder(embedder, cmib::Encoder::Reads::inputs);
  features::Batch whitened;
  nn::Network::Workspace workspace;
  for (std::size_t first = 0; embedder.refiner && first < rows.size(); first += chunk) {
    const ConstBlock z = encoder.posterior_mean(
        inputs.tables, rows.subspan(first, std::min(chunk, rows.size() - first)));
    const ConstBlock refined = embedder.refiner->apply(z, whitened, workspace);
    for (std::size_t i = 0; i < z.rows; ++i) {
      std::ranges::copy(whitened.block().row(i), points[first + i] + spaces_[views()].first);
      std::ranges::copy(refined.row(i), points[first + i] + spaces_.back().first);
    }
  }
  kernels::round_to_bfloat(points);
  return points;
}

float Spaces::square_between(std::span<const float> a, std::span<const float> b) const {
  float squares = 0, weights = 0;
  for (std::size_t s = 0; s < spaces_.size(); ++s) {
    if (!has(a, s) || !has(b, s)) continue;
    const auto x = a.subspan(spaces_[s].first, spaces_[s].width);
    const auto y = b.subspan(spaces_[s].first, spaces_[s].width);
    const float weight = weight_in_distance(s);
    squares += weight * (kernels::dot(x, x) + kernels::dot(y, y) - 2 * kernels::dot(x, y));
    weights += weight;
  }
  return weights > 0 ? std::max(squares / weights, 0.0F) : 2;
}

Buffer Spaces::distances(ConstBlock points, std::size_t count) const {
  Buffer squares(points.rows, points.rows);
  Buffer weights(points.rows, points.rows);
  Buffer space;
  std::vector<float> present(points.rows);
  for (std::size_t s = 0; s < count; ++s) {
    const ConstBlock part = points.col_slice(spaces_[s].first, spaces_[s].width);
    const ConstBlock closeness = linalg::Landmarks(part).closeness(part, space);
    const float weight = weight_in_distance(s);
    for (std::size_t i = 0; i < points.rows; ++i) present[i] = has(points.row(i), s) ? weight : 0;
    for (std::size_t i = 0; i < points.rows; ++i) {
      if (present[i] == 0) continue;
      const float own = closeness[i][i];
      for (std::size_t j = 0; j < points.rows; ++j) {
        squares[i][j] += present[j] * 2 * (own - closeness[i][j]);
      }
      kernels::add_scaled(weights.row(i), 1, present);
    }
  }
  for (std::size_t i = 0; i < points.rows; ++i) {
    for (std::size_t j = 0; j < points.rows; ++j) {
      // Rows that share no view are taken to lie at right angles.
      squares[i][j] =
          std::sqrt(weights[i][j] > 0 ? std::max(squares[i][j], 0.0F) / weights[i][j] : 2);
    }
  }
  return squares;
}

void save(const Spaces& spaces, const store::Writer& out) {
  for (std::size_t v = 0; v < spaces.views(); ++v)
    out.in("space", v).floats("gains", spaces.gains_[v]);
  out.set("learnt_weight", spaces.learnt_weight_);
}

Spaces Spaces::load(const store::Reader& in, const cmib::Model& embedder) {
  in.require(!embedder.components.empty(), "space");
  Spaces spaces;
  for (std::size_t v = 0; v < embedder.components.size(); ++v) {
    const store::Reader view = in.in("space", v);
    const std::vector<float>& gains = spaces.gains_.emplace_back(view.floats("gains"));
    view.require(gains.size() > 1 && gains.size() <= embedder.components[v].variances.size() + 1,
                 "gains");
  }
  spaces.learnt_weight_ = in.number("learnt_weight", 0, 100);
  spaces.lay_out(embedder);
  return spaces;
}

}  // namespace manyview::cluster
