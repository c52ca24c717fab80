#include "cmib/neighbour_stage.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/elementwise.hpp"
#include "linalg/points.hpp"

namespace manyview::cmib {

NeighbourStage::NeighbourStage(const Recipe& recipe, ConstBlock points, ConstBlock thinned,
                               const linalg::Neighbours& neighbours, Random random,
                               ThreadPool& workers)
    : recipe_(recipe),
      points_(points),
      thinned_(thinned),
      neighbours_(neighbours),

      random_(random),
      workers_(workers),
      head_({points.cols, recipe.options.hidden, points.cols}, 2 * recipe.pairs, random.fork(0)),
      lengths_(2 * recipe.pairs),
      transposed_(points.cols, recipe.pairs),
      similarities_(recipe.pairs, recipe.pairs) {
  odds_ = linalg::edge_weights(neighbours);
  smoothed_ = linalg::smooth(points, neighbours, odds_, recipe.smoothing_steps);
  for (std::size_t i = 0; i < points.rows; ++i) {
    std::partial_sum(odds_[i], odds_[i] + neighbours.count, odds_[i]);
  }
}

// The batch holds the anchors, and then one neighbour of each.
void NeighbourStage::gather_pairs(std::span<const std::size_t> rows) {
  features::Batch& batch = head_.input();
  batch.reset(lengths_.size(), points_.cols);
  for (std::size_t row : rows) {
    const ConstBlock source = random_.uniform() < recipe_.thinned_anchors ? thinned_ : points_;
    std::ranges::copy(source.row(row), batch.add_dense_row().begin());
  }
  for (std::size_t row : rows) {
    const auto odds = odds_.row(row);
    const auto drawn = std::ranges::lower_bound(odds, random_.uniform() * odds.back());
    const std::size_t partner = neighbours_.of(row)[drawn - odds.begin()];
    std::ranges::copy(points_.row(partner), batch.add_dense_row().begin());
  }
}

// The mean over anchors of −ln softmax(anchor · partner / τ), and its gradient by both.
double NeighbourStage::contrast(ConstBlock anchors, ConstBlock partners, Block gradient) {
  const std::size_t pairs = anchors.rows;
  const float sharpness = 1 / recipe_.temperature;
  const Block odds = similarities_.top(pairs).col_slice(0, pairs);
  kernels::transpose(partners, transposed_);
  kernels::multiply(anchors, transposed_.all().col_slice(0, pairs), odds);
  for (std::size_t i = 0; i < pairs; ++i) {
    for (float& x : odds.row(i)) x *= sharpness;
  }
  kernels::apply(kernels::Function::exp, odds, odds);
  const float per_pair = sharpness / static_cast<float>(pairs);
  double loss = 0;
  for (std::size_t i = 0; i < pairs; ++i) {
    const float inverse = 1 / std::reduce(odds[i], odds[i] + pairs);
    loss -= std::log(odds[i][i] * inverse);
    for (float& x : odds.row(i)) x *= inverse * per_pair;
    odds[i][i] -= per_pair;
  }
  kernels::multiply(odds, partners, gradient.top(pairs));
  kernels::multiply_transposed(odds, anchors, gradient.row_slice(pairs, pairs));
  return loss / static_cast<double>(pairs);
}

// The mean of weight · (1 − anchor · its smoothed point), whose gradient it adds.
double NeighbourStage::attract(std::span<const std::size_t> rows, ConstBlock anchors,
                               Block gradient) const {
  const float per_pair = recipe_.smoothing_weight / static_cast<float>(rows.size());
  double loss = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    loss += per_pair * (1 - kernels::dot(anchors.row(i), smoothed_.row(rows[i])));
    kernels::add_scaled(gradient.row(i), -per_pair, smoothed_.row(rows[i]));
  }
  return loss;
}

double NeighbourStage::step(const nn::Step& step) {
  const std::size_t pairs = step.rows.size();
  gather_pairs(step.rows);
  nn::forward({&head_, 1}, workers_);
  const Block units = head_.output();
  const Block gradient = head_.output_gradient();
  for (std::size_t i = 0; i < units.rows; ++i) lengths_[i] = linalg::to_unit_length(units.row(i));
  double loss = contrast(units.top(pairs), units.row_slice(pairs, pairs), gradient);
  loss += attract(step.rows, units.top(pairs), gradient);
  // Through u = x / ‖x‖ only the part across u survives.
  for (std::size_t i = 0; i < units.rows; ++i) {
    kernels::add_scaled(gradient.row(i), -kernels::dot(gradient.row(i), units.row(i)),
                        units.row(i));
    for (float& x : gradient.row(i)) x /= std::max(lengths_[i], 1e-3F);
  }
  nn::backward({&head_, 1}, step.adam, workers_);
  return loss;
}

}  // namespace manyview::cmib
