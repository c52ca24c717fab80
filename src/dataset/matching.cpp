#include "dataset/matching.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "dataset/columns.hpp"

namespace manyview::dataset {
namespace {

// How many of the model's columns are among `names`.
std::size_t count_shared(const ViewSchema& known, const ColumnNames& names) {
  const Rows pairs = match_names(names_of(known.columns), names);
  return pairs.size() - std::ranges::count(pairs, no_match);
}

// The one view, not among those `taken`, of whose columns `names` has the greatest share, and most.
// It prefers the same spelling, then an equal width.
std::size_t pair_by_columns(std::span<const ViewSchema> model, const ColumnNames& names,
                            std::span<const std::size_t> taken) {
  const std::unordered_set<std::string_view> spelt(names.begin(), names.end());
  std::vector<std::tuple<double, bool, bool>> fits(model.size());
  for (std::size_t v = 0; v < model.size() && !names.empty(); ++v) {
    if (std::ranges::count(taken, v) > 0) continue;
    fits[v] = {
        static_cast<double>(count_shared(model[v], names)) / static_cast<double>(model[v].width),
        std::ranges::all_of(model[v].columns, [&](auto& one) { return spelt.contains(one.name); }),
        model[v].width == names.size()};
  }
  const auto best = std::ranges::max_element(fits);
  const bool is_clear =
      best != fits.end() && std::get<0>(*best) > 0.5 && std::ranges::count(fits, *best) == 1;
  return is_clear ? best - fits.begin() : no_match;
}

[[noreturn]] void refuse_view(const Schema& schema, const Views& views, std::size_t index) {
  std::string known;
  for (const ViewSchema& view : schema) {
    known += fmt::format("{}'{}' ({} columns)", known.empty() ? "" : ", ", view.name, view.width);
  }
  const std::string& name = views[index].name;
  refuse(
      "view {} ({} columns) is none of the model's views, which are {}; give it the name of "
      "one, or leave it out",
      name.empty() ? std::to_string(index + 1) : "'" + name + "'", views[index].values.cols(),
      known);
}

}  // namespace

const ViewSchema* likely_view(std::span<const ViewSchema> model, const std::string& name,
                              const ColumnNames& columns, std::size_t width) {
  if (const ViewSchema* named = find_named(name, model, &ViewSchema::name)) return named;
  if (const std::size_t v = pair_by_columns(model, columns, {}); v != no_match) return &model[v];
  // The closest view, so that an error can name the columns that are absent.
  std::vector<std::size_t> scores;
  for (const ViewSchema& view : model) {
    const std::size_t same_width = view.width == width ? 1 : 0;
    scores.push_back(columns.empty() ? same_width : count_shared(view, columns));
  }
  const auto best = std::ranges::max_element(scores);
  if (best == scores.end() || *best == 0 || std::ranges::count(scores, *best) > 1) return nullptr;
  return &model[best - scores.begin()];
}

std::vector<std::size_t> pair_views(const Schema& schema, const Views& views, const Run& run) {
  Labels given(views.size()), known(schema.size());
  std::ranges::transform(views, given.begin(), &View::name);
  std::ranges::transform(schema, known.begin(), &ViewSchema::name);
  Rows pairs = match_names(given, known);
  for (std::size_t i = 0; i < views.size(); ++i) {
    if (pairs[i] == no_match) pairs[i] = pair_by_columns(schema, names_of(views[i].columns), pairs);
  }
  // Position decides only when nothing that names did decide contradicts it.
  bool in_order = views.size() == schema.size();
  for (std::size_t i = 0; i < views.size(); ++i) in_order &= pairs[i] == no_match || pairs[i] == i;
  for (std::size_t i = 0; i < views.size(); ++i) {
    if (pairs[i] == no_match) {
      const bool by_position =
          in_order && (views[i].name.empty() || views[i].values.cols() == schema[i].width);
      if (!by_position) refuse_view(schema, views, i);
      pairs[i] = i;
    }
    if (!views[i].name.empty() && views[i].name != schema[pairs[i]].name) {
      note(run, "'{}' is taken as the model's view '{}'", views[i].name, schema[pairs[i]].name);
    }
  }
  return pairs;
}

CheckedTables match(const Schema& schema, const Views& views, const Run& run) {
  require_consistent(views);
  const std::vector<std::size_t> pairs = pair_views(schema, views, run);
  CheckedTables tables(schema.size(), {{}, std::vector<std::uint8_t>(views[0].values.rows())});
  for (std::size_t i = 0; i < views.size(); ++i) {
    const ViewSchema& known = schema[pairs[i]];
    tables[pairs[i]] = make_table(align_columns(known, views[i], run), known);
  }
  return tables;
}

}  // namespace manyview::dataset
