#include "features/marker_choice.hpp"

#include <algorithm>
#include <cmath>

#include "features/features.hpp"
#include "kernels/elementwise.hpp"

namespace manyview::features {
namespace {

constexpr std::size_t least_candidates = 1000;  // of a view
// For each row. So heavy a ridge prefers strong columns to ones that only suit these rows.
constexpr float ridge = 0.25F;

std::vector<std::size_t> known_counts(const Matrix& values, const Rows& rows) {
  std::vector<std::size_t> counts(values.cols(), rows.size());
  std::vector<float> cells(values.cols());
  for (const std::size_t row : rows) {
    values.read_row(row, cells);
    for (std::size_t j = 0; j < cells.size(); ++j) counts[j] -= std::isnan(cells[j]) ? 1 : 0;
  }
  return counts;
}

}  // namespace

MarkerChoice::MarkerChoice(const dataset::TrainingData& data, const Rows& rows,
                           const Outcome& outcome, std::size_t count, std::vector<Marker> required)
    : count_(count),
      required_(std::move(required)),
      targets_(outcome.residuals.empty() ? outcome.strata.names.size() : 1, rows.size()) {
  std::size_t fullest = 0;
  for (std::size_t v = 0; v < data.tables.size(); ++v)
    fullest = std::max(fullest, dataset::rows_in_any(data.tables, {&v, 1}, rows).size());
  Features features;
  for (std::size_t v = 0; v < data.tables.size(); ++v) {
    const Matrix& values = data.tables[v].values;
    const Rows present = dataset::rows_in_any(data.tables, {&v, 1}, rows);
    if (present.size() < 2) continue;
    const std::vector<std::size_t> known = known_counts(values, present);
    ColumnEncoding wanted, free;
    for (const EncodedColumn& input : encode_columns(data.schema[v])) {
      if (std::ranges::count(required_, Marker{v, input.column}) > 0) {
        wanted.push_back(input);
      } else if (3 * known[input.column] >= fullest) {
        free.push_back(input);
      }
    }
    if (!free.empty())
      free = most_relevant(values, present, free, outcome, std::max(least_candidates, 2 * count));
    for (const ColumnEncoding& kept : {wanted, free}) {
      if (!kept.empty())
        features.parts.push_back({v, Scaler::fit(Scale::ranks, values, present, kept)});
      for (const EncodedColumn& input : kept) {
        candidates_.push_back({v, input.column});
        levels_.push_back(input.level);
      }
    }
  }
  inputs_ = Buffer(candidates_.size(), rows.size());
  Batch scaled;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    features.fill(data.tables, {&rows[i], 1}, scaled);
    for (std::size_t j = 0; j < scaled.cols; ++j) inputs_[j][i] = scaled.dense[0][j];
    if (outcome.residuals.empty()) {
      targets_[outcome.strata.codes[rows[i]]][i] = 1;
    } else {
      targets_[0][i] = outcome.residuals[rows[i]];
    }
  }
}

std::vector<MarkerChoice::Marker> MarkerChoice::choose_from_half(Random random) const {
  const Rows half = sample_rows(row_range(0, inputs_.cols()), (inputs_.cols() + 1) / 2, random);
  const auto columns_of = [&](const Buffer& all) {
    Buffer some(all.rows(), half.size());
    for (std::size_t j = 0; j < all.rows(); ++j) {
      for (std::size_t i = 0; i < half.size(); ++i) some[j][i] = all[j][half[i]];
    }
    return some;
  };
  return choose(columns_of(inputs_), columns_of(targets_));
}

// The inputs are centred. Of two mirror images, the later one wins.
MarkerChoice::Trend MarkerChoice::trend_of(Marker marker) const {
  Trend best;
  for (std::size_t j = 0; j < candidates_.size(); ++j) {
    for (std::size_t k = 0; candidates_[j] == marker && k < targets_.rows(); ++k) {
      const std::span<const float> y = targets_.row(k);
      const float squares =
          kernels::dot(y, y) - kernels::sum(y) * kernels::sum(y) / static_cast<float>(y.size());
      const float own = kernels::dot(inputs_.row(j), y) / std::sqrt(squares + 1e-9F);
      if (std::abs(own) > 0.95F * std::abs(best.correlation)) best = {levels_[j], k, own};
    }
  }
  return best;
}

// A Cholesky factor of XᵀX + λI grows by one pivot a step. What is left of a column's diagonal, d,
// and of its products with the targets, c, say how much it would lower the loss: |c|² / d.
std::vector<MarkerChoice::Marker> MarkerChoice::choose(ConstBlock inputs, Buffer targets) const {
  const auto rows = static_cast<float>(inputs.cols);
  Buffer products(inputs.rows, targets.rows());
  for (std::size_t k = 0; k < targets.rows(); ++k) {
    const std::span<float> target = targets.row(k);
    const float mean = kernels::sum(target) / rows;
    for (float& y : target) y -= mean;
    const float length = std::sqrt(kernels::dot(target, target) + 1e-9F);  // classes count alike
    for (std::size_t j = 0; j < inputs.rows; ++j)
      products[j][k] = kernels::dot(inputs.row(j), target) / length;
  }
  std::vector<float> diagonal;
  Rows open;
  for (std::size_t j = 0; j < inputs.rows; ++j) {
    const float squares = kernels::dot(inputs.row(j), inputs.row(j));
    diagonal.push_back(squares + ridge * rows);
    if (squares > 1e-6F * rows) open.push_back(j);
  }
  Buffer factor(inputs.rows, std::min(count_, inputs.rows));
  std::vector<Marker> chosen;
  while (chosen.size() < count_ && !open.empty()) {
    const std::size_t step = chosen.size();
    const std::size_t best = std::ranges::max(open, {}, [&](std::size_t j) {
      return std::pair(std::ranges::count(required_, candidates_[j]),
                       kernels::dot(products.row(j), products.row(j)) / diagonal[j]);
    });
    chosen.push_back(candidates_[best]);
    std::erase_if(open, [&](std::size_t j) { return candidates_[j] == chosen.back(); });
    const float pivot = std::sqrt(diagonal[best]);
    for (const std::size_t j : open) {
      const float shared = kernels::dot(inputs.row(j), inputs.row(best)) -
                           kernels::dot(factor.row(j).first(step), factor.row(best).first(step));
      const float entry = factor[j][step] = shared / pivot;
      diagonal[j] -= entry * entry;
      kernels::add_scaled(products.row(j), -entry / pivot, products.row(best));
    }
  }
  return chosen;
}

}  // namespace manyview::features
