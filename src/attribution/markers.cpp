#include "attribution/markers.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "attribution/associations.hpp"
#include "dataset/columns.hpp"
#include "dataset/labels.hpp"
#include "metrics/metric.hpp"

namespace manyview::attribution {
namespace {

template <class Whole, class Visit>
void for_each_drivers(Whole& explanation, const Visit& visit) {
  if (!explanation.classes.empty()) visit(explanation.overall);
  std::ranges::for_each(explanation.classes, visit);
}

// The largest in size first, and only `top` of them unless that is 0.
template <class Item, class Size>
void keep_top(std::vector<Item>& items, std::size_t top, const Size& size) {
  std::ranges::stable_sort(items, std::greater(),
                           [&](const Item& item) { return std::abs(size(item)); });
  if (top > 0 && top < items.size()) items.resize(top);
}

Drivers drivers_of(const dataset::Schema& schema, const Profile& profile,
                   const ExplainOptions& options, const Associations* tests) {
  const Rows starts = view_starts(schema);
  const std::vector<double>& parts = profile.contributions;
  Drivers found{profile.label, profile.rows};
  for (std::size_t v = 0; v < schema.size(); ++v) {
    const auto own = std::span(parts).subspan(starts[v], schema[v].width);
    found.views.push_back({schema[v].name, std::accumulate(own.begin(), own.end(), 0.0)});
  }
  if (starts.back() < parts.size()) found.views.push_back({"embedding", parts.back()});
  Rows listed = row_range(0, starts.back());
  std::erase_if(listed, [&](std::size_t at) {
    if (tests != nullptr && tests->q_values()[at] <= options.fdr) return false;
    return parts[at] == 0 || (tests != nullptr && options.fdr < 1);
  });
  keep_top(listed, options.top, [&](std::size_t at) { return parts[at]; });
  for (const std::size_t at : listed) {
    ColumnContribution& column = found.columns.emplace_back(
        tests != nullptr ? tests->marker(at, profile.label).column : named(schema, at));
    column.contribution = parts[at];
    if (!std::isnan(profile.z_scores[at])) column.z_score = profile.z_scores[at];
  }
  return found;
}

// The share of the `parts` that have a column among their `top` ones for the same class.
void add_stability(Explanation& explanation, std::span<const Explanation> parts, std::size_t top) {
  std::map<std::string, double> times;  // by class, and "" over all classes
  std::map<std::tuple<std::string, std::string, std::string>, double> times_on_top;
  for (const Explanation& part : parts) {
    for_each_drivers(part, [&](const Drivers& drivers) {
      ++times[drivers.label];
      for (const auto& column :
           std::span(drivers.columns).first(std::min(top, drivers.columns.size()))) {
        if (column.contribution != 0) ++times_on_top[{drivers.label, column.view, column.column}];
      }
    });
  }
  for_each_drivers(explanation, [&](Drivers& drivers) {
    if (!times.contains(drivers.label)) return;
    for (ColumnContribution& column : drivers.columns)
      column.stability =
          times_on_top[{drivers.label, column.view, column.column}] / times[drivers.label];
  });
}

}  // namespace

Explanation rank_markers(const dataset::Schema& schema, std::span<const Profile> profiles,
                         const ExplainOptions& options, const Associations* tests) {
  if (profiles.empty()) return {};
  const std::size_t width = profiles.front().contributions.size();
  Profile overall{"", 0, std::vector<double>(width), std::vector<double>(width, NAN)};
  Explanation explanation;
  for (const Profile& profile : profiles) {
    explanation.classes.push_back(drivers_of(schema, profile, options, tests));
    overall.rows += profile.rows;
    for (std::size_t at = 0; at < width; ++at)
      overall.contributions[at] += profile.contributions[at];
  }
  for (double& sum : overall.contributions) sum /= static_cast<double>(profiles.size());
  explanation.overall = drivers_of(schema, overall, options, tests);
  if (tests != nullptr) explanation.effect_name = tests->effect_name();
  return explanation;
}

Explanation mean_of(std::span<const Explanation> parts, std::size_t top) {
  struct Sums {
    std::size_t rows = 0;
    std::map<std::string, double> views;
    std::map<std::pair<std::string, std::string>, std::pair<double, metrics::Mean>> columns;
  };
  std::map<std::string, Sums> by_class;
  for (const Explanation& part : parts) {
    for_each_drivers(part, [&](const Drivers& drivers) {
      Sums& sums = by_class[drivers.label];
      const auto rows = static_cast<double>(drivers.rows);
      sums.rows += drivers.rows;
      for (const auto& [view, contribution] : drivers.views)
        sums.views[view] += rows * contribution;
      for (const ColumnContribution& column : drivers.columns) {
        auto& [contribution, z_score] = sums.columns[{column.view, column.column}];
        contribution += rows * column.contribution;
        if (column.z_score) z_score.add(*column.z_score, rows);
      }
    });
  }
  const auto mean = [&](const std::string& label) {
    const Sums& sums = by_class[label];
    const auto rows = static_cast<double>(sums.rows);
    Drivers found{label, sums.rows};
    for (const auto& [view, sum] : sums.views) found.views.push_back({view, sum / rows});
    for (const auto& [name, own] : sums.columns)
      found.columns.push_back({name.first, name.second, own.first / rows, own.second.value()});
    keep_top(found.columns, top, [](const auto& column) { return column.contribution; });
    return found;
  };
  Labels labels;
  for (const auto& [label, sums] : by_class) labels.push_back(label);
  Explanation all{mean("")};
  for (const std::string& label : dataset::encode_labels(labels).names)
    all.classes.push_back(mean(label));
  if (parts.size() > 1) add_stability(all, parts, top);
  return all;
}

std::vector<std::size_t> view_starts(const dataset::Schema& schema) {
  std::vector<std::size_t> starts{0};
  for (const ViewSchema& view : schema) starts.push_back(starts.back() + view.width);
  return starts;
}

std::pair<std::size_t, std::size_t> locate(const dataset::Schema& schema, std::size_t at) {
  std::size_t view = 0;
  while (at >= schema[view].width) at -= schema[view++].width;
  return {view, at};
}

ColumnContribution named(const dataset::Schema& schema, std::size_t at) {
  const auto [view, column] = locate(schema, at);
  return {schema[view].name, dataset::column_name(schema[view].columns, column)};
}

}  // namespace manyview::attribution
