#include "io/given_options.hpp"

#include <algorithm>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "io/text/cells.hpp"

namespace manyview::io {
namespace {

bool has_column(const CellGrid& grid, const std::string& name) {
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    if (grid.keys[row] == name) return true;  // the grid may yet be transposed
  }
  return grid.find_header(name).has_value();
}

}  // namespace

TableOptions GivenOptions::given(const std::string& name) {
  Labels names;
  for (const auto& [own, options] : request_.tables) names.push_back(own);
  const std::optional<std::size_t> at = find_name(name, names);
  if (at) used_.insert(names[*at]);
  return at ? request_.tables.at(names[*at]) : TableOptions();
}

TableOptions GivenOptions::for_view(const std::string& name) {
  views_.insert(name);
  TableOptions options = given("");
  override_with(options, given(name));
  options.view = name;
  return options;
}

TableOptions GivenOptions::for_column(const std::string& name, const std::string& stem) {
  TableOptions options = given("");
  options.transpose.reset();
  if (views_.contains(stem)) override_with(options, given(stem));
  // What is said of the views' values does not hold for the labels, where 0 may be a class.
  options.keep_columns.clear();
  options.drop_columns.clear();
  std::erase_if(options.missing,
                [](const std::string& text) { return parse_number(text).has_value(); });
  if (!views_.contains(stem)) override_with(options, given(stem));
  override_with(options, given(name));
  options.view = name;
  return options;
}

void GivenOptions::require_used(std::span<const CellGrid> grids) const {
  const auto in_any_grid = [&](const auto& test) { return std::ranges::any_of(grids, test); };
  const auto require_matched = [&](const Names& patterns, const char* verb) {
    for (const std::string& pattern : patterns) {
      const auto has_it = [&](const CellGrid& grid) { return grid.matched.contains(pattern); };
      if (matched.contains(pattern) || in_any_grid(has_it)) continue;
      refuse("no table has a column {} to {}; check its spelling", shown(pattern), verb);
    }
  };
  for (const auto& [name, options] : request_.tables) {
    if (!name.empty() && !used_.contains(name)) {
      refuse("an option names the view {}, and the views are {}", shown(name),
             quoted_list(std::vector(views_.begin(), views_.end())));
    }
    for (const std::string& column : options.text_columns) {
      if (in_any_grid([&](const CellGrid& grid) { return has_column(grid, column); })) continue;
      throw DataError({Cause::unknown_categorical_column,
                       fmt::format("no table has a column {} to read as categories", shown(column)),
                       "check its spelling"});
    }
    // A model knows its columns, and new data may well lack one that training left out.
    if (request_.model.empty()) {
      require_matched(options.keep_columns, "keep");
      require_matched(options.drop_columns, "drop");
    }
    const auto is_long = [&, &view = name](const CellGrid& grid) {
      return grid.was_long && (!views_.contains(view) || grid.options.view == view);
    };
    if (const auto& names = options.long_columns; names && !in_any_grid(is_long)) {
      refuse("no table has the columns {} to read as a long table; check their spelling",
             quoted_list(std::vector{names->sample, names->feature, names->value}));
    }
  }
}

}  // namespace manyview::io
