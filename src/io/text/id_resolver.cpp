#include "io/text/id_resolver.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <vector>

#include "base/messages.hpp"
#include "io/text/cells.hpp"
#include "io/text/long_table.hpp"
#include "io/text/orientation.hpp"

namespace manyview::io {
namespace {

// The columns that hold another word in every row, where there are too many rows for chance.
Names naming_columns(const CellGrid& grid) {
  std::map<std::size_t, std::set<std::string_view>> words;
  for (const auto& [row, column, cell] : grid.all_words()) {
    if (is_word(cell) && !is_formatted_number(cell)) words[column].insert(cell);
  }
  Names names;
  for (const auto& [column, distinct] : words) {
    if (distinct.size() >= 10 && distinct.size() == grid.rows()) names.insert(grid.name(column));
  }
  return names;
}

// The user or the model has said that this column is a feature.
bool is_known_feature(const TableOptions& options, const std::string& name) {
  return options.text_columns.contains(name) || options.model_columns.contains(name);
}

[[noreturn]] void refuse_as_ids(const CellGrid& grid, const std::string& name) {
  throw DataError({.cause = Cause::ids_in_later_column,
                   .text = fmt::format("{}: column {} looks like the IDs, but is not the first",
                                       grid.file, shown(name)),
                   .remedy = "move it to the front, or say which column holds the IDs",
                   .subject = name,
                   .view = grid.options.view});
}

// Rows would be matched by position or by row number, while the real IDs stand beside them.
void refuse_later_ids(const CellGrid& grid) {
  const TableOptions& options = grid.options;
  if (options.id_column || (grid.has_ids && !grid.name(grid.key).empty())) return;
  const Names naming = grid.has_ids ? Names() : naming_columns(grid);
  for (const std::string& name : grid.names) {
    const bool like_ids = is_id_name(name) || naming.contains(name);
    if (!name.empty() && like_ids && !is_known_feature(options, name)) refuse_as_ids(grid, name);
  }
}

class IdResolver {
 public:
  IdResolver(TableSet& tables, std::span<const ViewSchema> model, const Run& run)
      : tables_(tables),
        grids_(tables.grids),
        view_count_(tables.view_count),
        keys_(tables.keys),
        model_(model),
        run_(run) {}

  void resolve() {
    for (std::size_t t = 0; t < grids_.size(); ++t) {
      if (std::ranges::none_of(grids_[t].names | std::views::drop(1), is_usual_id_name)) continue;
      if (const auto name = find_better_ids(t, true)) refuse_as_ids(grids_[t], *name);
    }
    orient(tables_, run_);
    for (std::size_t t = 0; t < grids_.size(); ++t) {
      if (grids_[t].transposed) continue;
      grids_[t].has_ids = key_is_id(t);
      const auto better = find_better_ids(t, false);
      report_long_table(t, better.has_value());
      if (better) refuse_as_ids(grids_[t], *better);
      refuse_later_ids(grids_[t]);
    }
  }

 private:
  // A row number, or a patient's or family's ID, often stands before the IDs that other tables
  // have. Until the tables are oriented, those may be in a header, and only a usual name counts.
  [[nodiscard]] std::optional<std::string> find_better_ids(std::size_t t, bool unoriented) const {
    const CellGrid& grid = grids_[t];
    const auto most_shared = [&](const Keys& ids) {
      std::size_t most = 0;
      for (std::size_t other = 0; other < keys_.size(); ++other) {
        const bool is_grid = other < grids_.size();
        if (other == t || (is_grid && grids_[other].file == grid.file)) continue;
        if (unoriented || tables_.offers_ids(other))
          most = std::max(most, keys_[other].shared_with(ids));
        if (unoriented && is_grid) most = std::max(most, ids.count_of(grids_[other].names));
      }
      return most;
    };
    const TableOptions& options = grid.options;
    if (options.id_column || options.transpose || grid.names.empty() || keys_.size() == 1)
      return {};
    if (grid.words.empty() || most_shared(keys_[t]) > 0) return {};
    for (const auto& [column, texts] : grid.text_columns()) {
      const std::string& name = grid.names[column];
      if (name.empty() || is_known_feature(options, name)) continue;
      const Keys ids(texts, options);
      if (unoriented ? is_id_name(name) && ids.nearly_distinct && most_shared(ids) > 0
                     : 2 * most_shared(ids) > ids.size()) {
        return name;
      }
    }
    return {};
  }

  void report_long_table(std::size_t t, bool has_later_ids) const {
    const CellGrid& grid = grids_[t];
    const Keys& keys = keys_[t];
    if (t >= view_count_ || 2 * keys.size() > grid.rows() || grid.options.id_column == "none")
      return;
    // Small integers may be codes, in a table that is matched by position.
    const bool has_own_length = std::ranges::count(grids_, grid.rows(), &CellGrid::rows) == 1;
    const bool are_ids = grid.has_ids || has_later_ids ||
                         ((keys.are_words || has_own_length) && is_like_another_key(t));
    if (!are_ids && (grid.cols != 3 || !keys.are_words)) return;
    const Diagnostic diagnostic{
        .cause = Cause::long_table,
        .text = fmt::format("{} has {} rows for {} different values of {}", grid.file, grid.rows(),
                            keys.size(), shown(grid.name(grid.key))),
        .remedy = "keep one row for each sample",
        .value = suggest_long_columns(grid),
        .view = grid.options.view};
    if (diagnostic.value.empty()) return;
    if (are_ids) throw DataError(diagnostic);
    tell(run_, Severity::warning, diagnostic);
  }

  [[nodiscard]] bool key_is_id(std::size_t t) const {
    const CellGrid& grid = grids_[t];
    const Keys& keys = keys_[t];
    if (grid.options.id_column) return grid.options.id_column != "none";
    if (grid.cols == 1 || grid.options.text_columns.contains(grid.name(grid.key))) return false;
    if (t < view_count_ && !model_.empty()) {
      if (model_names_in_header(grid) > 0) {
        if (grid.options.model_columns.contains(grid.names[grid.key])) return false;
        const bool names_lone_table =
            grids_.size() == 1 && keys.are_words && keys.size() == grid.rows();
        return has_id_name(grid) || names_lone_table ||
               (keys.may_be_ids() && (grid.key == 0 || is_like_another_key(t)));
      }
      const auto takes = [&](std::size_t width) {
        return std::ranges::find(model_, width, &ViewSchema::width) != model_.end();
      };
      if (takes(grid.cols) != takes(grid.cols - 1) && !has_id_name(grid)) {
        return takes(grid.cols - 1) && keys.may_be_ids();
      }
    }
    if (has_id_name(grid)) return true;
    if (keys.repeats) return is_like_another_key(t);
    if (!keys.may_be_ids()) return false;
    return keys.are_words || integers_are_ids(t);
  }

  [[nodiscard]] bool is_like_another_key(std::size_t t) const {
    for (std::size_t other = 0; other < keys_.size(); ++other) {
      if (other == t || !tables_.offers_ids(other)) continue;
      const std::size_t fewer = std::min(keys_[t].size(), keys_[other].size());
      if (5 * keys_[t].shared_with(keys_[other]) >= 4 * fewer) return true;
    }
    return false;
  }

  // Different integers may as well be counts, so they are IDs only when the tables agree on it.
  [[nodiscard]] bool integers_are_ids(std::size_t t) const {
    const CellGrid& grid = grids_[t];
    const std::string name = grid.name(grid.key);
    std::size_t others = 0;
    std::size_t alike = 0;
    for (std::size_t other = 0; other < grids_.size(); ++other) {
      const CellGrid& peer = grids_[other];
      if (other == t || peer.cols == 1) continue;
      ++others;
      // Without a header to agree on, only their values can.
      const bool same_header = !peer.names.empty() && peer.name(peer.key) == name;
      alike += same_header && keys_[other].may_be_ids() ? 1 : 0;
    }
    if ((others > 0 && alike == others) || is_like_another_key(t)) return true;
    if (others == 0 && lower_case(name).ends_with("id")) return true;
    if (t < view_count_ && !grid.unwanted.contains(grid.key) && keys_[t].size() >= 10 &&
        (keys_[t].ascend || lower_case(name).ends_with("id"))) {
      tell(run_, Severity::warning,
           {.cause = Cause::integers_may_be_ids,
            .text = fmt::format(
                "{}: column {} holds integers that may be IDs, and is read as a feature", grid.file,
                shown(name)),
            .remedy = "say which column holds the IDs, if any",
            .subject = name,
            .view = grid.options.view});
    }
    return false;
  }

  TableSet& tables_;
  std::span<CellGrid> grids_;
  std::size_t view_count_;
  const std::vector<Keys>& keys_;
  std::span<const ViewSchema> model_;
  const Run& run_;
};

}  // namespace

void resolve_ids(TableSet tables, std::span<const ViewSchema> model, const Run& run) {
  IdResolver(tables, model, run).resolve();
}

}  // namespace manyview::io
