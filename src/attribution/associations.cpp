#include "attribution/associations.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "attribution/markers.hpp"
#include "base/names.hpp"
#include "base/thread_pool.hpp"
#include "dataset/column_checks.hpp"
#include "dataset/columns.hpp"
#include "features/related_rows.hpp"

namespace manyview::attribution {
namespace {

constexpr std::size_t least_rows = 8, least_carriers = 3;
constexpr std::size_t cells_at_once = 16'000'000, most_cells = 200'000'000;

// Each known cell's rank, from −1/2 to 1/2, so that no outlier decides. A gap gets 0. Empty where
// hardly any cell differs from the others.
Numbers centred_ranks(const Numbers& cells) {
  std::vector<std::pair<double, std::size_t>> known;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!std::isnan(cells[i])) known.emplace_back(cells[i], i);
  }
  std::ranges::sort(known);
  Numbers ranks(cells.size());
  for (std::size_t first = 0, last = 0; first < known.size(); first = last) {
    while (last < known.size() && known[last].first == known[first].first) ++last;
    if (known.size() - (last - first) < least_carriers) return {};
    const double rank = static_cast<double>(first + last) / static_cast<double>(2 * known.size());
    for (std::size_t i = first; i < last; ++i) ranks[known[i].second] = rank - 0.5;
  }
  return known.size() < least_rows ? Numbers() : ranks;
}

// A level against all the others. A number stays as it is.
Numbers feature_of(const Column& column, Numbers cells, std::size_t level) {
  for (double& cell : cells) {
    if (!column.levels.empty() && !std::isnan(cell))
      cell = cell == static_cast<double>(level) ? 1 : 0;
  }
  return cells;
}

// The two-sided p-value of the score Σ x r. Its variance is that under permutation, or that of the
// groups' own sums if greater. With a rare level and a rare class the score is skewed, which Wilson
// and Hilferty's cube root allows for.
double score_test(const Numbers& x, const Numbers& r, double freedom, std::span<const int> groups) {
  const auto rows = static_cast<double>(x.size());
  double x_cubes = 0, r_cubes = 0, variance = dot(x, x) * dot(r, r) / freedom;
  if (!(variance > 1e-24 * dot(r, r))) return NAN;
  std::map<int, double> sums;
  for (std::size_t i = 0; i < x.size(); ++i) {
    x_cubes += x[i] * x[i] * x[i];
    r_cubes += r[i] * r[i] * r[i];
    if (!groups.empty()) sums[groups[i]] += x[i] * r[i];
  }
  const double score = dot(x, r);
  const double skew =
      std::copysign(1.0, score) * x_cubes * r_cubes / (rows * std::pow(variance, 1.5));
  double of_groups = 0;
  for (const auto& [group, sum] : sums) of_groups += sum * sum;
  double z = std::abs(score) / std::sqrt(std::max(variance, of_groups));
  if (skew > 1e-6) z = std::min(z, 6 / skew * (std::cbrt(1 + skew * z / 2) - 1) + skew / 6);
  return std::erfc(z / std::numbers::sqrt2);
}

const Column& column_of(const ViewSchema& view, std::size_t column) {
  static const Column unnamed;
  return view.columns.empty() ? unnamed : view.columns[column];
}

}  // namespace

// The rows that have a view, and what the covariates leave of each response there.
struct Associations::Tested {
  Rows rows;
  Residuals adjusted;
  std::vector<Numbers> residuals{};
  std::vector<int> groups{};
};

Associations::Associations(const supervised::Model& model, const Views& views,
                           const SampleInfo& info, const Run& run)
    : data_{model.ensemble.schema, model.ensemble.match(views, without_messages(run)), {}, {}},
      responses_(model.kind->responses(info)) {
  if (!has_contrast()) return;
  const Numbers& outcomes = responses_.front().values;
  Rows& rows = data_.rows = dataset::rows_in_any(data_.tables, row_range(0, data_.tables.size()),
                                                 row_range(0, outcomes.size()));
  std::erase_if(rows, [&](std::size_t row) { return std::isnan(outcomes[row]); });
  design_.emplace(info.covariates, model.kind->aspects(info), rows, run);
  for (std::size_t v = 0; v < data_.tables.size(); ++v)
    data_.mostly_zeros.push_back(dataset::is_mostly_zeros(data_.tables[v], data_.schema[v]));
  Labels strata(outcomes.size());
  for (const std::size_t row : rows) strata[row] = "tested";
  groups_ = dataset::encode_labels(info.groups).codes;
  features::group_related(
      data_, dataset::encode_labels(strata),
      groups_.empty() ? features::Kinship::replicates : features::Kinship::copies, groups_, run);
  for (int alone = -1; int& group : groups_) group = group < 0 ? --alone : group;

  Labels covariates;
  for (const Covariate& covariate : info.covariates) covariates.push_back(covariate.name);
  Numbers p_values;
  for (std::size_t v = 0; v < data_.tables.size(); ++v) test_view(v, covariates, p_values, run);
  q_values_ = metrics::q_values(p_values);
}

Associations::Tested Associations::prepare(std::size_t view) const {
  const Rows rows =
      sample_rows(dataset::rows_in_any(data_.tables, {&view, 1}, data_.rows),
                  std::max<std::size_t>(most_cells / data_.schema[view].width, 2000), Random(0));
  Tested tested{rows, design_->on(rows)};
  if (rows.size() < least_rows + tested.adjusted.basis().size()) tested.rows.clear();
  for (std::size_t r = 0; r < responses_.size() && !tested.rows.empty(); ++r)
    tested.residuals.push_back(regress(responses_[r], rows, tested.adjusted.basis()).residuals);
  tested.groups = items_at<int>(groups_, rows);
  return tested;
}

// A column has one p-value: its least over levels and classes, times their number.
Associations::Finding Associations::test(const Tested& tested, const Column& column,
                                         const Numbers& cells,
                                         std::optional<std::size_t> only) const {
  const auto freedom = static_cast<double>(cells.size() - 1 - tested.adjusted.basis().size());
  Finding best;
  double tests = 0;
  const std::size_t levels = std::max<std::size_t>(column.levels.size(), 1);
  for (std::size_t level = levels == 2 ? 1 : 0; level < levels; ++level) {
    if (!column.levels.empty() && column.levels[level].empty()) continue;  // too rare to be named
    const Numbers ranks = centred_ranks(feature_of(column, cells, level));
    if (ranks.empty()) continue;
    const Numbers x = tested.adjusted.of(ranks);
    for (std::size_t r = responses_.size() == 2 && !only ? 1 : 0; r < responses_.size(); ++r) {
      if (only && r != only) continue;
      const double p_value = score_test(x, tested.residuals[r], freedom, tested.groups);
      if (std::isnan(p_value)) continue;
      ++tests;
      if (!(best.p_value <= p_value)) best = {p_value, r, level};
    }
  }
  if (tests > 0) best.p_value = std::min(best.p_value * tests, 1.0);
  return best;
}

void Associations::test_view(std::size_t view, const Labels& covariates, Numbers& p_values,
                             const Run& run) {
  const ViewSchema& schema = data_.schema[view];
  const Matrix& values = data_.tables[view].values;
  const Tested& tested = *tested_.emplace_back(std::make_shared<Tested>(prepare(view)));
  const Rows& rows = tested.rows;
  const std::size_t start = p_values.size();
  p_values.resize(start + schema.width, NAN);
  if (rows.empty()) return;
  std::vector<float> row(schema.width);
  const std::size_t step = std::max<std::size_t>(cells_at_once / rows.size(), 1);
  for (std::size_t first = 0; first < schema.width; first += step) {
    Buffer block(rows.size(), std::min(step, schema.width - first));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      values.read_row(rows[i], row);
      std::ranges::copy(std::span(row).subspan(first, block.cols()), block[i]);
    }
    parallel_chunks(run, "testing the columns", block.cols(), 64, [&](auto begin, auto end) {
      Numbers cells(rows.size());
      for (std::size_t j = begin; j < end; ++j) {
        for (std::size_t i = 0; i < rows.size(); ++i) cells[i] = block[i][j];
        p_values[start + first + j] = test(tested, column_of(schema, first + j), cells).p_value;
      }
    });
  }
  // Neither a row counter nor a covariate itself is a marker.
  const View whole{schema.name, values, schema.columns};
  for (const std::size_t j :
       dataset::check_columns(whole, dataset::ColumnSample(values), "").identifiers)
    p_values[start + j] = NAN;
  for (const std::string& name : covariates) {
    if (const Column* same = find_named(name, schema.columns, &Column::name))
      p_values[start + (same - schema.columns.data())] = NAN;
  }
}

void Associations::describe(ColumnContribution& column, std::size_t at,
                            const std::string& label) const {
  if (std::isnan(q_values_[at])) return;
  const Rows starts = view_starts(data_.schema);
  const std::size_t view = std::ranges::upper_bound(starts, at) - starts.begin() - 1;
  const Tested& tested = *tested_[view];
  const Column& own = column_of(data_.schema[view], at - starts[view]);
  const Matrix values = dataset::select_columns(data_.tables[view].values, {at - starts[view]});
  Numbers cells;
  for (float cell = 0; const std::size_t row : tested.rows) {
    values.read_row(row, {&cell, 1});
    cells.push_back(cell);
  }
  std::optional<std::size_t> only;
  for (std::size_t r = 0; r < responses_.size(); ++r) {
    if (responses_[r].name == label) only = r;
  }
  const Finding found = test(tested, own, cells, only);
  column.q_value = q_values_[at];
  Rows rows;
  Numbers x;
  for (std::size_t i = 0; const double value : feature_of(own, cells, found.level)) {
    const std::size_t row = tested.rows[i++];
    if (std::isnan(value)) continue;
    rows.push_back(row);
    x.push_back(value);
  }
  column.n = rows.size();
  if (std::isnan(found.p_value)) return;
  x = Residuals(x.size(), {}).of(x);
  const double spread = std::sqrt(dot(x, x) / static_cast<double>(x.size() - 1));
  for (double& value : x) value /= spread;
  std::vector<Numbers> columns = design_->on(rows).basis();
  columns.push_back(std::move(x));
  const double slope = regress(responses_[found.response], rows, std::move(columns)).slopes.back();
  column.effect = own.levels.empty() ? slope : slope / spread;
  column.effect_on = responses_[found.response].name;
  if (!own.levels.empty()) column.level = own.levels[found.level];
}

}  // namespace manyview::attribution
