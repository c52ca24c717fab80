#include "attribution/covariates.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/messages.hpp"
#include "base/spelling.hpp"
#include "dataset/labels.hpp"

namespace manyview::attribution {
namespace {

constexpr std::size_t most_levels = 200;

std::vector<Numbers> encode(const Covariate& covariate, const Rows& rows) {
  const auto& [name, texts] = covariate;
  const dataset::EncodedLabels levels = dataset::encode_labels(items_at<std::string>(texts, rows));
  if (levels.names.size() < 2) refuse("the covariate {} is constant; leave it out", shown(name));
  const auto is_number = [](const std::string& text) {
    return dataset::as_number(text).has_value();
  };
  const bool is_measured = std::ranges::all_of(levels.names, is_number);
  if (!is_measured && levels.names.size() > std::min(rows.size() / 2, most_levels)) {
    refuse("the covariate {} has {} levels, such as {}; give numbers or a few categories",
           shown(name), levels.names.size(),
           shown(*std::ranges::find_if_not(levels.names, is_number)));
  }
  std::vector columns(is_measured ? 1 : levels.names.size(), Numbers(texts.size()));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    columns[is_measured ? 0 : levels.codes[i]][rows[i]] =
        is_measured ? dataset::as_number(texts[rows[i]]).value_or(0) : 1;
  }
  return columns;
}

Residuals residuals_on(std::vector<Numbers> columns, const Rows& rows) {
  for (Numbers& column : columns) column = items_at<double>(column, rows);
  return {rows.size(), std::move(columns)};
}

bool determines(const std::vector<Numbers>& columns, const dataset::Aspect& aspect, Rows rows) {
  std::erase_if(rows, [&](std::size_t row) { return std::isnan(aspect.values[row]); });
  const Numbers whole = Residuals(rows.size(), {}).of(items_at<double>(aspect.values, rows));
  const Numbers rest = residuals_on(columns, rows).of(whole);
  return rows.size() > columns.size() + 2 && dot(rest, rest) < 1e-6 * dot(whole, whole);
}

}  // namespace

Residuals::Residuals(std::size_t rows, std::vector<Numbers> columns) {
  for (Numbers& column : columns) {
    const double before = dot(column, column);
    column = of(std::move(column));
    const double after = dot(column, column);
    if (!(after > 1e-18 * before)) continue;
    for (double& x : column) x *= std::sqrt(static_cast<double>(rows) / after);
    basis_.push_back(std::move(column));
  }
}

Numbers Residuals::of(Numbers column) const {
  const auto rows = static_cast<double>(column.size());
  const double mean = std::reduce(column.begin(), column.end()) / rows;
  for (double& x : column) x -= mean;
  for (const Numbers& axis : basis_) {
    const double slope = dot(axis, column) / rows;
    for (std::size_t i = 0; i < column.size(); ++i) column[i] -= slope * axis[i];
  }
  return column;
}

Design::Design(std::span<const Covariate> covariates, std::span<const dataset::Aspect> aspects,
               Rows& rows, const Run& run) {
  for (const Covariate& covariate : covariates) {
    const std::size_t lacking =
        std::erase_if(rows, [&](std::size_t row) { return covariate.values[row].empty(); });
    if (rows.empty())
      refuse("no sample has an outcome and the covariate {}; leave it out", shown(covariate.name));
    if (lacking > 0)
      note(run, "samples left out of the tests for lack of {}: {}", shown(covariate.name), lacking);
  }
  for (const Covariate& covariate : covariates) {
    std::vector<Numbers> own = encode(covariate, rows);
    for (const dataset::Aspect& aspect : aspects) {
      if (determines(own, aspect, rows))
        refuse("the covariate {} gives {} away; leave it out", shown(covariate.name), aspect.name);
    }
    std::ranges::move(own, std::back_inserter(columns_));
  }
}

Residuals Design::on(const Rows& rows) const { return residuals_on(columns_, rows); }

}  // namespace manyview::attribution
