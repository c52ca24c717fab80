#include "attribution/associations.hpp"

#include <algorithm>
#include <cmath>

#include "attribution/markers.hpp"
#include "base/names.hpp"
#include "base/thread_pool.hpp"
#include "dataset/column_checks.hpp"
#include "dataset/columns.hpp"
#include "features/related_rows.hpp"

namespace manyview::attribution {
namespace {

constexpr std::size_t cells_at_once = 16'000'000, most_cells = 200'000'000;
constexpr std::size_t most_paired_rows = 2000, most_paired_columns = 2000;
constexpr double most_products = 4e9;
// Pairs are a family of their own, at this share of the false discovery rate.
constexpr double share_for_pairs = 0.1;

// These columns of these rows, one after the other.
std::vector<Numbers> columns_of(const Matrix& values, const Rows& rows) {
  std::vector columns(values.cols(), Numbers(rows.size()));
  std::vector<float> cells(values.cols());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    values.read_row(rows[i], cells);
    for (std::size_t j = 0; j < cells.size(); ++j) columns[j][i] = cells[j];
  }
  return columns;
}

// A level against all the others. A number stays as it is.
Numbers feature_of(const Column& column, Numbers cells, std::size_t level) {
  for (double& cell : cells) {
    if (!column.levels.empty() && !std::isnan(cell))
      cell = cell == static_cast<double>(level) ? 1 : 0;
  }
  return cells;
}

const Column& column_of(const ViewSchema& view, std::size_t column) {
  static const Column unnamed;
  return view.columns.empty() ? unnamed : view.columns[column];
}

}  // namespace

Associations::Associations(dataset::Schema schema, dataset::CheckedTables tables,
                           const outcome::Kind& kind, const SampleInfo& info, const Run& run)
    : data_{std::move(schema), std::move(tables), {}, {}}, responses_(kind.responses(info)) {
  if (!has_contrast()) return;
  const Numbers& outcomes = responses_.front().values;
  Rows& rows = data_.rows = dataset::rows_in_any(data_.tables, row_range(0, data_.tables.size()),
                                                 row_range(0, outcomes.size()));
  std::erase_if(rows, [&](std::size_t row) { return std::isnan(outcomes[row]); });
  design_.emplace(info.covariates, kind.aspects(info), rows, run);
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
  for (std::size_t v = 0; v < data_.tables.size(); ++v) test_view(v, covariates, run);
  q_values_ = metrics::q_values(p_values_);
  test_pairs();
}

Tested Associations::prepare(const Rows& views, std::size_t most_rows) const {
  const Rows rows =
      sample_rows(dataset::rows_in_any(data_.tables, views, data_.rows), most_rows, Random(0));
  Tested tested{rows, design_->on(rows)};
  if (rows.size() < 8 + tested.adjusted.basis().size()) tested.rows.clear();
  for (std::size_t r = 0; r < responses_.size() && !tested.rows.empty(); ++r)
    tested.residuals.push_back(regress(responses_[r], rows, tested.adjusted.basis()).residuals);
  tested.groups = items_at<int>(groups_, rows);
  return tested;
}

// A column has one p-value: its least over levels and classes, times their number.
Associations::Finding Associations::test(const Tested& tested, const Column& column,
                                         const Numbers& cells,
                                         std::optional<std::size_t> only) const {
  Finding best;
  double tests = 0;
  const std::size_t levels = std::max<std::size_t>(column.levels.size(), 1);
  for (std::size_t level = levels == 2 ? 1 : 0; level < levels; ++level) {
    if (!column.levels.empty() && column.levels[level].empty()) continue;  // too rare to be named
    const Numbers ranks = testable_ranks(feature_of(column, cells, level));
    if (ranks.empty()) continue;
    const Numbers x = tested.adjusted.of(ranks);
    for (const std::size_t r : only ? Rows{*only} : tested.responses()) {
      const double p_value = tested.p_value(x, r);
      if (std::isnan(p_value)) continue;
      ++tests;
      if (!(best.p_value <= p_value)) best = {p_value, r, level};
    }
  }
  if (tests > 0) best.p_value = std::min(best.p_value * tests, 1.0);
  return best;
}

void Associations::test_view(std::size_t view, const Labels& covariates, const Run& run) {
  const ViewSchema& schema = data_.schema[view];
  const Matrix& values = data_.tables[view].values;
  const Tested& tested =
      tested_.emplace_back(prepare({view}, std::max<std::size_t>(most_cells / schema.width, 2000)));
  const Rows& rows = tested.rows;
  const std::size_t start = p_values_.size();
  p_values_.resize(start + schema.width, NAN);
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
        p_values_[start + first + j] = test(tested, column_of(schema, first + j), cells).p_value;
      }
    });
  }
  // Neither a row counter nor a covariate itself is a marker.
  const View whole{schema.name, values, schema.columns};
  for (const std::size_t j :
       dataset::check_columns(whole, dataset::ColumnSample(values), "").identifiers)
    p_values_[start + j] = NAN;
  for (const std::string& name : covariates) {
    if (const Column* same = find_named(name, schema.columns, &Column::name))
      p_values_[start + (same - schema.columns.data())] = NAN;
  }
}

// The pairs grow as the square of the columns, so the narrowest views come first.
void Associations::test_pairs() {
  Rows by_width = row_range(0, data_.schema.size()), views;
  std::ranges::stable_sort(by_width, {}, [&](std::size_t v) { return data_.schema[v].width; });
  const auto cells =
      static_cast<double>(std::min(data_.rows.size(), most_paired_rows) * responses_.size());
  for (std::size_t width = 0; const std::size_t v : by_width) {
    if (tested_[v].rows.empty()) continue;
    width += data_.schema[v].width;
    if (width <= most_paired_columns && std::pow(width, 2) * cells <= most_products)
      views.push_back(v);
  }
  const Tested tested = prepare(views, most_paired_rows);
  if (tested.rows.empty()) return;
  const Rows starts = view_starts(data_.schema);
  Rows places;
  std::vector<Numbers> columns;
  for (const std::size_t v : views) {
    for (std::size_t j = 0; Numbers & column : columns_of(data_.tables[v].values, tested.rows)) {
      if (!std::isnan(p_values_[starts[v] + j]) &&
          column_of(data_.schema[v], j).levels.size() <= 2) {
        places.push_back(starts[v] + j);
        columns.push_back(std::move(column));
      }
      ++j;
    }
  }
  if (columns.empty()) return;
  const std::vector<Interaction> found = interactions(tested, std::move(columns));
  Numbers p_values(found.size());
  std::ranges::transform(found, p_values.begin(), &Interaction::p_value);
  for (std::size_t i = 0; const double q_value : metrics::q_values(p_values)) {
    double& own = q_values_[places[i]];
    if (q_value / share_for_pairs < own && own > ExplainOptions().fdr) {
      own = q_value / share_for_pairs;
      partners_[places[i]] = places[found[i].partner];
    }
    ++i;
  }
}

Marker Associations::marker(std::size_t at, const std::string& label) const {
  const auto [view, j] = locate(data_.schema, at);
  Marker marker{named(data_.schema, at), {}};
  if (std::isnan(q_values_[at])) return marker;
  ColumnContribution& column = marker.column;
  const Tested& tested = tested_[view];
  const Column& own = column_of(data_.schema[view], j);
  const Matrix values = dataset::select_columns(data_.tables[view].values, {j});
  marker.values = columns_of(values, row_range(0, values.rows())).front();
  std::optional<std::size_t> only;
  for (std::size_t r = 0; r < responses_.size(); ++r) {
    if (responses_[r].name == label) only = r;
  }
  const Finding found = test(tested, own, items_at<double>(marker.values, tested.rows), only);
  marker.values = feature_of(own, marker.values, found.level);
  column.q_value = q_values_[at];
  if (const auto partner = partners_.find(at); partner != partners_.end()) {
    const ColumnContribution other = named(data_.schema, partner->second);
    column.together_with = other.view + "=" + other.column;
  }
  Rows rows = tested.rows;
  std::erase_if(rows, [&](std::size_t row) { return std::isnan(marker.values[row]); });
  column.n = rows.size();
  if (std::isnan(found.p_value)) return marker;
  Numbers x = Residuals(rows.size(), {}).of(items_at<double>(marker.values, rows));
  const double spread = std::sqrt(dot(x, x) / static_cast<double>(x.size() - 1));
  for (double& value : x) value /= spread;
  Tested fitted{rows, design_->on(rows), {}, items_at<int>(groups_, rows)};
  std::vector<Numbers> columns = fitted.adjusted.basis();
  columns.push_back(x);
  const auto [slopes, residuals, error] =
      regress(responses_[found.response], rows, std::move(columns));
  fitted.residuals = {residuals};
  const double unit = own.levels.empty() ? 1 : spread;
  column.effect = slopes.back() / unit;
  if (std::isfinite(error))
    column.standard_error =
        error * std::sqrt(fitted.design_effect(fitted.adjusted.of(x), 0)) / unit;
  column.effect_on = responses_[found.response].name;
  if (!own.levels.empty()) column.level = own.levels[found.level];
  return marker;
}

std::vector<Marker> Associations::clearest(double fdr, std::size_t most_of_a_view) const {
  Rows passing = row_range(0, q_values_.size()), listed(data_.schema.size());
  std::erase_if(passing, [&](std::size_t at) { return !(q_values_[at] <= fdr); });
  std::ranges::stable_sort(passing, {},
                           [&](std::size_t at) { return std::pair(q_values_[at], p_values_[at]); });
  std::vector<Marker> markers;
  for (const std::size_t at : passing) {
    if (listed[locate(data_.schema, at).first]++ < most_of_a_view) markers.push_back(marker(at));
  }
  return markers;
}

}  // namespace manyview::attribution
