#include "features/counts.hpp"

#include "base/limits.hpp"
#include "features/scaler.hpp"
#include "linalg/microaggregation.hpp"
#include "linalg/quantile.hpp"

namespace manyview::features {
namespace {

// Scores and copy numbers are whole too. But they have a ceiling, or vary less than Poisson's
// variance, or their totals hardly differ.
bool look_like_counts(ConstBlock sample, std::span<const ColumnShape> shapes) {
  const float most = std::ranges::max(shapes, {}, &ColumnShape::most).most;
  std::size_t at_ceiling = 0;
  ColumnShape totals;
  for (std::size_t i = 0; i < sample.rows; ++i) {
    at_ceiling += std::ranges::count(sample.row(i), most);
    totals.add(depth_of(sample.row(i)));
  }
  std::vector<float> dispersions;
  for (const ColumnShape& shape : shapes) {
    if (shape.skewness())
      dispersions.push_back(static_cast<float>(shape.variance() / shape.mean()));
  }
  return dispersions.size() >= least_width_for_depth && most > 20 && at_ceiling < 5 &&
         linalg::quantile(dispersions, 0.1) > 0.8F &&
         std::sqrt(totals.variance()) > 0.12 * totals.mean();
}

// Depth multiplies every column, so nearly all of them rise with the total of the others.
bool rise_together(ConstBlock sample, std::span<const ColumnShape> shapes) {
  std::vector<double> totals(sample.rows);
  for (std::size_t i = 0; i < sample.rows; ++i) totals[i] = depth_of(sample.row(i));
  double rising = 0, varying = 0;
  for (std::size_t j = 0; j < sample.cols; j += 1 + sample.cols / 500) {
    if (!shapes[j].skewness()) continue;
    double own = 0, others = 0, products = 0;
    for (std::size_t i = 0; i < sample.rows; ++i) {
      if (std::isnan(sample[i][j])) continue;
      const double x = std::log1p(sample[i][j]), rest = std::log1p(totals[i] - sample[i][j]);
      own += x;
      others += rest;
      products += x * rest;
    }
    const double weight = own / shapes[j].count;  // a column of few counts says little
    rising += products * shapes[j].count > own * others ? weight : 0;
    varying += weight;
  }
  return rising > 0.8 * varying;
}

float binomial(float trials, float chance, Random& random) {
  if (trials > 40) {
    const float mean = trials * chance;
    return std::clamp(std::round(mean + std::sqrt(mean * (1 - chance)) * random.normal()), 0.0F,
                      trials);
  }
  float kept = 0;
  for (int trial = 0; trial < static_cast<int>(trials); ++trial)
    kept += random.uniform() < chance ? 1 : 0;
  return kept;
}

}  // namespace

// The highest rows are left out, or one wild sample would give every column a tail.
bool holds_dense_counts(const Matrix& values, const Rows& rows) {
  std::vector<float> cells(values.cols());
  std::vector<float> highest;
  for (const std::size_t row : rows) {
    values.read_row(row, cells);
    float& most = highest.emplace_back();
    for (const float x : cells) most = std::fmax(most, x);
    if (std::ranges::any_of(cells, [](float x) { return x < 0; })) return false;
  }
  const float bar = values.cols() < 5 ? INFINITY : linalg::quantile(highest, 0.97);
  std::vector<ColumnShape> shapes(values.cols());
  bool whole = true;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (highest[i] > bar) continue;
    values.read_row(rows[i], cells);
    for (std::size_t j = 0; j < cells.size(); ++j) {
      if (std::isnan(cells[j])) continue;
      shapes[j].add(cells[j]);
      whole = whole && cells[j] == std::floor(cells[j]);
    }
  }
  std::vector<float> skews, maxima;
  for (const ColumnShape& shape : shapes) {
    const std::optional<double> skew = shape.skewness();
    if (!skew) continue;
    skews.push_back(static_cast<float>(*skew));
    maxima.push_back(shape.most);
  }
  if (skews.empty() || linalg::quantile(skews, 0.5) <= 1) return false;
  // Flags and genotypes are whole too, but no column of them reaches 3.
  return whole ? std::ranges::max(maxima) > 2 : linalg::quantile(maxima, 0.5) > 20;
}

bool holds_bytes(const Matrix& values) {
  float most = 0;
  for (std::size_t row = 0; row < values.rows() && most <= 255; ++row)
    dataset::for_each_nonzero(values, row,
                              [&](std::uint32_t, float x) { most = std::max(most, x); });
  return most >= 248 && most <= 255;
}

bool holds_sparse_counts(const Matrix& values, const Rows& rows) {
  bool counts = true;
  for (const std::size_t row : rows) {
    dataset::for_each_nonzero(values, row, [&](std::uint32_t, float x) {
      counts = counts && x > 0 && x == std::floor(x);
    });
  }
  return counts;
}

Depth Depth::fit(const dataset::TrainingData& data, std::size_t view) {
  const Matrix& values = data.tables[view].values;
  if (data.mostly_zeros[view] || values.cols() < least_width_for_depth) return {};
  const Rows rows =
      sample_rows(dataset::rows_in_any(data.tables, {&view, 1}, data.rows),
                  std::clamp<std::size_t>(4'000'000 / values.cols(), 30, 300), Random(0));
  const std::vector<Column>& columns = data.schema[view].columns;
  Buffer sample(rows.size(), values.cols());
  std::vector<ColumnShape> shapes(values.cols());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    values.read_row(rows[i], sample.row(i));
    for (std::size_t j = 0; j < shapes.size(); ++j) {
      float& x = sample[i][j];
      if (!columns.empty() && !columns[j].levels.empty()) x = NAN;
      if (std::isnan(x)) continue;
      if (x < 0 || x != std::floor(x)) return {};
      shapes[j].add(x);
    }
  }
  if (!look_like_counts(sample, shapes) || !rise_together(sample, shapes) || holds_bytes(values))
    return {};
  Depth depth;
  for (const ColumnShape& shape : shapes) {
    // Not 0, so that a count which these rows lack is levelled too.
    const bool is_known = shape.count >= linalg::least_averaged;
    depth.means_.push_back(is_known ? std::max(static_cast<float>(shape.mean()), 1e-3F) : 0);
  }
  return depth;
}

float Depth::of(std::span<const float> row) const {
  double own = 0, usual = 0;
  for (std::size_t j = 0; j < means_.size(); ++j) {
    const bool counts = means_[j] > 0 && row[j] >= 0;
    own += counts ? row[j] : 0;
    usual += counts ? means_[j] : 0;
  }
  return own > 0 ? static_cast<float>(std::clamp(own / usual, 1e-9, 1e30)) : 1;
}

void Depth::level(std::span<float> row) const {
  const float gain = 1 / of(row);
  for (std::size_t j = 0; j < means_.size(); ++j) row[j] *= means_[j] > 0 && row[j] > 0 ? gain : 1;
}

Matrix Depth::thinned(const Matrix& values, const dataset::EncodedLabels& strata) const {
  const std::size_t width = values.cols();
  require_memory(4.0 * static_cast<double>(values.rows() * width), "thinning these counts");
  std::vector<float> cells(values.rows() * width);
  std::vector<std::vector<float>> depths(strata.names.size());
  const auto has_stratum = [&](std::size_t row) {
    return strata.codes[row] != dataset::EncodedLabels::none && values.has_row(row);
  };
  for (std::size_t row = 0; row < values.rows(); ++row) {
    const std::span<float> own = std::span(cells).subspan(row * width, width);
    values.read_row(row, own);
    if (has_stratum(row)) depths[strata.codes[row]].push_back(of(own));
  }
  std::vector<float> medians;
  medians.reserve(depths.size());
  for (const std::vector<float>& own : depths)
    medians.push_back(own.size() < linalg::least_averaged ? INFINITY : linalg::quantile(own, 0.5));
  const float least = std::ranges::min(medians);
  for (std::size_t row = 0; row < values.rows(); ++row) {
    if (!has_stratum(row) || std::isinf(medians[strata.codes[row]])) continue;
    Random random = Random(0).fork(row);
    for (std::size_t j = 0; j < width; ++j) {
      float& x = cells[row * width + j];
      if (means_[j] > 0 && x > 0) x = binomial(x, least / medians[strata.codes[row]], random);
    }
  }
  return {values.rows(), width, std::move(cells)};
}

void save(const Depth& depth, const store::Writer& out) {
  out.count("levels", depth.applies() ? 1 : 0);
  if (depth.applies()) out.floats("means", depth.means_);
}

Depth Depth::load(const store::Reader& in, std::size_t view_width) {
  Depth depth;
  if (in.count("levels") == 0) return depth;
  depth.means_ = in.floats("means");
  in.require(depth.means_.size() == view_width, "means");
  return depth;
}

}  // namespace manyview::features
