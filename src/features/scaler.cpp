#include "features/scaler.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

#include "kernels/bfloat.hpp"
#include "kernels/elementwise.hpp"
#include "kernels/sort.hpp"
#include "linalg/microaggregation.hpp"
#include "linalg/quantile.hpp"
#include "platform/per_thread.hpp"

namespace manyview::features {
namespace {

constexpr std::array scale_names = {"z_scores", "ranks", "bins", "unit_rows", "magnitudes"};
constexpr std::size_t quantile_bins = 16;
constexpr std::size_t rows_for_quantiles = 512;
constexpr std::size_t cells_for_fences = 1 << 16;
constexpr std::size_t rows_for_moments = 50'000;

// Not at a fixed stride, since kinds of rows often take turns.
Rows at_most(std::size_t most, std::span<const std::size_t> rows) {
  return sample_rows({rows.begin(), rows.end()}, most, Random(0));
}

float inverse_or_zero(double spread) {
  return spread > 1e-30 ? static_cast<float>(1 / spread) : 0.0F;
}

struct Fences {
  float low = -INFINITY;
  float high = INFINITY;
};

// Tukey's fences, but so far out (20 standard deviations of a Gaussian) that long tails stay
// inside. A column that is mostly one value, such as a rare flag, has none.
Fences fences_of(ConstBlock sorted, std::size_t column, std::size_t known) {
  if (known < 10) return {};
  const float low = sorted[known / 10][column];
  const float high = sorted[known - 1 - known / 10][column];
  const float reach = 8 * (high - low);
  return reach > 0 ? Fences{low - reach, high + reach} : Fences{};
}

// Evenly spaced quantiles, each the mean of its own five values. The outer two lie two ranks short
// of the ends, and are moved out as far. Too few values for two means get one ramp, of ±2 sd.
std::vector<double> quantile_knots(ConstBlock sorted, std::size_t column, std::size_t known) {
  constexpr std::size_t run = linalg::least_averaged;
  const auto mean_of = [&](std::size_t first, std::size_t count) {
    double sum = 0;
    for (std::size_t i = first; i < first + count; ++i) sum += sorted[i][column];
    return sum / static_cast<double>(count);
  };
  if (known < 2 * run) {
    const double mean = mean_of(0, known);
    double squares = 0;
    for (std::size_t i = 0; i < known; ++i) squares += std::pow(sorted[i][column] - mean, 2);
    const double reach = 2 * std::sqrt(squares / static_cast<double>(known));
    return {mean - reach, mean + reach};
  }
  const std::size_t bins = std::min(known / run - 1, quantile_bins);
  std::vector<double> knots;
  for (std::size_t k = 0; k <= bins; ++k) knots.push_back(mean_of(k * (known - run) / bins, run));
  const double beyond = 2 * static_cast<double>(bins) / static_cast<double>(known - run);
  const double first_gap = knots[1] - knots[0];
  knots[bins] += beyond * (knots[bins] - knots[bins - 1]);
  knots[0] -= beyond * first_gap;
  return knots;
}

}  // namespace

std::string_view name_of(Scale scale) { return scale_names[static_cast<std::size_t>(scale)]; }

// The statistics of fewer would give those samples away. A cohort of under ten is let off, or its
// folds could learn nothing.
std::size_t Scaler::least_known(const Matrix& values) {
  return std::clamp<std::size_t>(values.rows() / 2, 1, linalg::least_averaged);
}

Scaler Scaler::fit(Scale scale, const Matrix& values, std::span<const std::size_t> rows,
                   ColumnEncoding encoding, Moments moments) {
  Scaler scaler(scale, values.cols());
  if (scale == Scale::magnitudes) scaler.fit_magnitudes(values, rows);
  if (scaler.is_sparse()) return scaler;
  scaler.set_encoding(std::move(encoding));
  if (scale != Scale::z_scores) scaler.fit_ramps(values, rows);
  scaler.fit_moments(values, rows, moments);
  return scaler;
}

Scaler Scaler::uniform(std::size_t width, float gain) {
  Scaler scaler(Scale::z_scores, width);
  scaler.z_limit_ = 1000;
  scaler.moments_ = Buffer(3, width);
  std::ranges::fill(scaler.moments_.row(1), gain);
  std::ranges::fill(scaler.moments_.row(2), 1.0F);
  return scaler;
}

void Scaler::set_encoding(ColumnEncoding encoding) {
  if (encoding != encode_columns({.width = width_})) encoding_ = std::move(encoding);
}

Scaler::SortedColumns Scaler::sorted_sample(const Matrix& values, std::span<const std::size_t> rows,
                                            std::size_t most) const {
  const Rows chosen = at_most(most, rows);
  Buffer sample(chosen.size(), outputs());
  for (std::size_t i = 0; i < chosen.size(); ++i)
    std::ranges::copy(read(values, chosen[i]), sample[i]);
  std::vector<std::size_t> known = kernels::sort_columns(sample);
  return {std::move(sample), std::move(known)};
}

// The gain gives rows a mean squared length of the width, as unit rows have.
void Scaler::fit_magnitudes(const Matrix& values, std::span<const std::size_t> rows) {
  std::vector<float> sizes;
  double sampled = 0;
  for (const std::size_t row : at_most(rows_for_quantiles, rows)) {
    dataset::for_each_nonzero(values, row,
                              [&](std::uint32_t, float x) { sizes.push_back(std::abs(x)); });
    ++sampled;
  }
  if (sizes.empty()) return;
  usual_value_ = linalg::quantile(sizes, 0.5);
  double squares = 0;
  for (const double size : sizes) squares += std::pow(std::asinh(size / usual_value_), 2);
  magnitude_gain_ = static_cast<float>(std::sqrt(static_cast<double>(width_) * sampled / squares));
}

void Scaler::fit_ramps(const Matrix& values, std::span<const std::size_t> rows) {
  const SortedColumns sorted = sorted_sample(values, rows, rows_for_quantiles);
  ramp_starts_ = Buffer(quantile_bins, outputs());
  ramp_gains_ = Buffer(quantile_bins, outputs());
  for (std::size_t i = 0; i < outputs(); ++i) {
    if (sorted.known[i] < least_known(values)) continue;
    const std::vector<double> knots = quantile_knots(sorted.values, i, sorted.known[i]);
    for (std::size_t k = 0; k + 1 < knots.size(); ++k) {
      ramp_starts_[k][i] = static_cast<float>(std::clamp<double>(knots[k], -FLT_MAX, FLT_MAX));
      ramp_gains_[k][i] = inverse_or_zero(knots[k + 1] - knots[k]);
    }
  }
  kernels::round_to_bfloat(ramp_gains_);  // for the size of the model file
}

void Scaler::fit_moments(const Matrix& values, std::span<const std::size_t> rows, Moments moments) {
  const std::size_t width = outputs();
  std::vector<Fences> fences(width);
  if (moments == Moments::robust && scale_ == Scale::z_scores) {
    const SortedColumns sorted = sorted_sample(
        values, rows,
        std::clamp<std::size_t>(cells_for_fences / std::max<std::size_t>(width, 1), 128, 1024));
    for (std::size_t i = 0; i < width; ++i)
      fences[i] = fences_of(sorted.values, i, sorted.known[i]);
  }
  // Sums about a column's first value are exactly 0 for a constant column.
  std::vector<double> origins(width), counts(width), sums(width), squares(width);
  const std::size_t most = scale_ == Scale::z_scores ? rows_for_moments : rows_for_quantiles;
  for (const std::size_t row : at_most(most, rows)) {
    const std::span<const float> cells = rank(read(values, row));
    for (std::size_t i = 0; i < width; ++i) {
      if (!(cells[i] >= fences[i].low && cells[i] <= fences[i].high)) continue;  // or NaN
      if (counts[i] == 0) origins[i] = cells[i];
      const double x = cells[i] - origins[i];
      counts[i] += 1;
      sums[i] += x;
      squares[i] += x * x;
    }
  }
  moments_ = Buffer(3, width);
  std::ranges::fill(moments_.row(2), 1.0F);
  for (std::size_t i = 0; i < width; ++i) {
    const double count = counts[i];
    if (count < static_cast<double>(least_known(values))) continue;
    const double mean = sums[i] / count;
    const double deviation = std::sqrt(std::max(squares[i] / count - mean * mean, 0.0));
    moments_[0][i] = static_cast<float>(origins[i] + mean);
    moments_[1][i] = inverse_or_zero(deviation);
  }
}

void Scaler::emphasise(std::span<const float> factors) {
  for (std::size_t i = 0; i < factors.size(); ++i) {
    moments_[1][i] *= factors[i];
    moments_[2][i] *= factors[i];
  }
}

double depth_of(std::span<const float> row) {
  double total = 0;
  for (const float x : row) total += x > 0 ? x : 0;
  return total;
}

std::span<float> Scaler::read(const Matrix& values, std::size_t row) const {
  thread_local auto& space = platform::per_thread<Buffer>();
  const std::span<float> encoded = space.scratch(1, outputs()).row(0);
  if (encoding_.empty()) {
    values.read_row(row, encoded);
  } else {
    read_encoded(values, row, encoding_, encoded.data());
  }
  if (!logs_counts_) return encoded;
  const double gain = depth_ > 0 ? depth_ / std::max(depth_of(encoded), 1e-30) : 1;
  for (float& x : encoded) {
    if (x < 0) x = 0;
    if (x > 0) x = std::log1p(static_cast<float>(gain * x));
  }
  return encoded;
}

std::span<float> Scaler::rank(std::span<float> encoded) const {
  if (scale_ != Scale::z_scores) {
    kernels::sum_of_ramps(encoded.data(), ramp_starts_, ramp_gains_, encoded.data());
  }
  return encoded;
}

std::span<float> Scaler::apply(std::span<float> encoded) const {
  kernels::standardise(rank(encoded).data(), moments_[0], moments_[1], z_limit_, encoded.size());
  return encoded;
}

void Scaler::append_sparse(const Matrix& values, std::size_t row, SparseRows& out) const {
  double squares = 0;
  dataset::for_each_nonzero(values, row, [&](std::int32_t column, float x) {
    const std::int32_t output = output_of_.empty() ? column : output_of_[column];
    if (output < 0 || (logs_counts_ && x < 0)) return;
    const float value = logs_counts_ ? rarities_[output] * std::log1p(x) : x;
    out.columns.push_back(output);
    out.values.push_back(value);
    squares += static_cast<double>(value) * value;
  });
  const std::span<float> entries = std::span(out.values).subspan(out.starts.back());
  if (scale_ == Scale::magnitudes) {
    for (float& x : entries)
      x = magnitude_gain_ * static_cast<float>(std::asinh(double{x} / usual_value_));
  } else if (squares > 0) {
    const double gain = std::sqrt(static_cast<double>(outputs()) / squares);
    for (float& x : entries) x = static_cast<float>(gain * x);
  }
}

bool is_skewed(const Matrix& values, std::span<const std::size_t> rows, ColumnEncoding encoding) {
  const Rows sample = at_most(500, rows);
  const Scaler scaler = Scaler::fit(Scale::z_scores, values, sample, std::move(encoding));
  std::vector<float> cubes(scaler.outputs());
  for (const std::size_t row : sample) {
    const std::span<const float> z = scaler.apply(scaler.read(values, row));
    for (std::size_t i = 0; i < z.size(); ++i) cubes[i] += z[i] * z[i] * z[i];
  }
  const auto long_tailed = [&](float sum) {
    return std::abs(sum) > 2.0F * static_cast<float>(sample.size());
  };
  return 3 * static_cast<std::size_t>(std::ranges::count_if(cubes, long_tailed)) > cubes.size();
}

void save(const Scaler& scaler, const store::Writer& out) {
  out.set("scale", std::string(name_of(scaler.scale_)));
  if (scaler.scale_ == Scale::magnitudes) {
    out.floats("magnitudes", std::array{scaler.usual_value_, scaler.magnitude_gain_});
  }
  if (scaler.is_sparse()) return;
  std::vector<std::int32_t> pairs;  // of a column and its level + 1
  for (const auto [column, level] : scaler.encoding_) {
    pairs.insert(pairs.end(), {static_cast<std::int32_t>(column), level + 1});
  }
  out.integers("encoding", pairs);
  if (scaler.logs_counts_) out.count("counts", 1);
  out.set("z_limit", scaler.z_limit_);
  out.tensor("moments", scaler.moments_);
  if (scaler.scale_ == Scale::z_scores) return;
  out.tensor("ramp_starts", scaler.ramp_starts_);
  out.tensor("ramp_gains", scaler.ramp_gains_);
}

Scaler Scaler::load(const store::Reader& in, std::size_t view_width) {
  Scaler scaler(in.choice<Scale>("scale", scale_names), view_width);
  if (scaler.scale_ == Scale::magnitudes) {
    const Buffer constants = in.tensor("magnitudes", 1, 2);
    scaler.usual_value_ = constants[0][0];
    scaler.magnitude_gain_ = constants[0][1];
  }
  if (scaler.is_sparse()) return scaler;
  const std::vector<std::int32_t> pairs = in.integers("encoding");
  for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
    const auto column = static_cast<std::uint32_t>(pairs[i]);
    in.require(column < view_width && pairs[i + 1] >= 0, "encoding");
    scaler.encoding_.push_back({column, pairs[i + 1] - 1});
  }
  scaler.logs_counts_ = in.has("counts") && in.count("counts", 1) == 1;
  scaler.z_limit_ = in.number("z_limit", 1, 1e6);
  const std::size_t width = scaler.outputs();
  if (scaler.scale_ != Scale::z_scores) {
    const std::size_t bins = in.tensor("ramp_starts").rows();
    scaler.ramp_starts_ = in.tensor("ramp_starts", bins, width);
    scaler.ramp_gains_ = in.tensor("ramp_gains", bins, width);
  }
  scaler.moments_ = in.tensor("moments", 3, width);
  return scaler;
}

}  // namespace manyview::features
