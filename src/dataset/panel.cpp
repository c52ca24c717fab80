#include "dataset/panel.hpp"

#include <algorithm>
#include <functional>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "dataset/columns.hpp"

namespace manyview::dataset {
namespace {

View chosen_columns(const View& view, const Panel::Source& source) {
  View chosen{source.name, select_columns(view.values, source.columns)};
  for (const std::size_t column : source.columns) {
    chosen.columns.push_back(view.columns.empty() ? Column() : view.columns[column]);
    chosen.columns.back().name = column_name(view.columns, column);
  }
  return chosen;
}

}  // namespace

Views Panel::select(const Views& views) const {
  Views chosen;
  for (std::size_t v = 0; v < sources.size(); ++v) {
    if (!sources[v].columns.empty()) chosen.push_back(chosen_columns(views[v], sources[v]));
  }
  return chosen;
}

Views Panel::narrow(const Views& views) const {
  const auto width = [](const View& view) { return view.values.cols(); };
  const bool as_in_training = std::ranges::equal(views, sources, {}, width, &Source::width);
  Views kept;
  for (std::size_t v = 0; v < views.size(); ++v) {
    const View& view = views[v];
    const Source* source = find_named(view.name, sources, &Source::name);
    if (source == nullptr && as_in_training) source = &sources[v];
    if (source != nullptr && source->columns.empty()) continue;
    const bool by_position =
        source != nullptr && source->width == width(view) && names_of(view.columns).empty();
    kept.push_back(by_position ? chosen_columns(view, *source) : view);
  }
  if (kept.empty()) refuse("the model's panel has no column of these views; see 'inspect'");
  return kept;
}

Panel Panel::load(const store::Reader& in) {
  if (!in.has("source")) return {};
  return {in.list("source", [](const store::Reader& item) {
    Source source{item.text("name"), item.count("width"), item.counts("columns")};
    const Rows& columns = source.columns;
    item.require(std::ranges::adjacent_find(columns, std::greater_equal()) == columns.end() &&
                     (columns.empty() || columns.back() < source.width),
                 "columns");
    return source;
  })};
}

void save(const Panel& panel, const store::Writer& out) {
  if (!panel.sources.empty()) out.list("source", panel.sources);
}

void save(const Panel::Source& source, const store::Writer& out) {
  out.set("name", source.name);
  out.count("width", source.width);
  out.counts("columns", source.columns);
}

}  // namespace manyview::dataset
