#include "cmib/problem.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "kernels/elementwise.hpp"

namespace manyview::cmib {
namespace {

// The factors that give each column of z-scores one range, and the view a mean variance of 1.
// Plain z-scores would magnify a column that hardly varies, such as a pixel at an image's edge.
std::vector<float> to_equal_ranges(const features::Scaler& scaler, const Matrix& values,
                                   const Rows& rows) {
  std::vector<float> lows(scaler.outputs()), highs(lows), factors(lows);
  for (const std::size_t row : rows) {
    for (std::size_t j = 0; const float z : scaler.apply(scaler.read(values, row))) {
      lows[j] = std::min(lows[j], z);
      highs[j] = std::max(highs[j], z);
      ++j;
    }
  }
  for (std::size_t j = 0; j < factors.size(); ++j)
    factors[j] = highs[j] > lows[j] ? 1 / (highs[j] - lows[j]) : 0;
  const float mean_square = kernels::dot(factors, factors) / static_cast<float>(factors.size());
  for (float& factor : factors) factor = factor > 0 ? factor / std::sqrt(mean_square) : 1;
  return factors;
}

features::Features scaled_columns(const dataset::TrainingData& data, std::size_t view) {
  const auto scale =
      data.mostly_zeros[view] ? features::Scale::unit_rows : features::Scale::z_scores;
  const Rows rows = dataset::rows_in_any(data.tables, {&view, 1}, data.rows);
  const Matrix& values = data.tables[view].values;
  features::Scaler scaler =
      features::Scaler::fit(scale, values, rows, features::encode_columns(data.schema[view]));
  if (!scaler.is_sparse()) scaler.emphasise(to_equal_ranges(scaler, values, rows));
  return {{{view, std::move(scaler)}}};
}

}  // namespace

Problem::Problem(const dataset::TrainingData& training_data, Recipe filled_recipe,
                 std::vector<features::Features> inputs, std::vector<double> view_weights)
    : data(training_data),
      recipe(std::move(filled_recipe)),
      features(std::move(inputs)),
      weights(std::move(view_weights)) {
  weights.resize(data.schema.size(), 1);
  const std::size_t kept_a_row = 3 * *recipe.options.shared_dim + 2 * *recipe.options.dim +
                                 data.schema.size() * recipe.code_dim;
  double bytes = 4.0 * static_cast<double>(data.tables.front().present.size() * kept_a_row);
  for (std::size_t v = 0; v < data.schema.size(); ++v) {
    if (v == features.size()) features.push_back(scaled_columns(data, v));
    const nn::Shape shape{features[v].width(), recipe.options.hidden, 2 * *recipe.options.dim};
    bytes += 2 * nn::learner_bytes(shape, batch_capacity(), features[v].is_sparse());
  }
  require_memory(bytes, "learning this embedding");
}

std::size_t Problem::batch_capacity() const {
  return std::min(*recipe.options.batch_size, data.rows.size());
}

nn::Learner Problem::encoder(std::size_t view, std::size_t outputs, Random& random) const {
  return {{features[view].width(), recipe.options.hidden, outputs},
          batch_capacity(),
          Random(random.bits())};
}

nn::Learner Problem::decoder(std::size_t inputs, std::size_t outputs, Random& random) const {
  const std::vector mirrored(recipe.options.hidden.rbegin(), recipe.options.hidden.rend());
  nn::Learner learner(
      {.inputs = inputs, .hidden = mirrored, .outputs = outputs, .needs_input_gradient = true},
      batch_capacity(), Random(random.bits()));
  learner.input().reset(batch_capacity(), inputs);
  return learner;
}

void Problem::gather(std::size_t view, std::span<const std::size_t> rows, features::Batch& batch,
                     std::vector<std::size_t>& positions) const {
  features[view].start(batch, batch_capacity());
  positions.reserve(batch_capacity());
  positions.clear();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    data.tables[view].read_ahead(rows, i);
    if (!data.tables[view].has(rows[i])) continue;
    features[view].append(data.tables, rows[i], batch);
    positions.push_back(i);
  }
}

void feed(nn::Learner& learner, ConstBlock rows) {
  features::Batch& input = learner.input();
  input.rows = 0;
  for (std::size_t i = 0; i < rows.rows; ++i)
    std::ranges::copy(rows.row(i), input.add_dense_row().begin());
}

}  // namespace manyview::cmib
