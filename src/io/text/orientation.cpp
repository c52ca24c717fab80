#include "io/text/orientation.hpp"

#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/rows.hpp"
#include "dataset/ids.hpp"
#include "io/text/annotation.hpp"
#include "io/text/cells.hpp"

namespace manyview::io {
namespace {

/// The header without the corner and any annotation: the IDs, if the table lies on its side.
std::vector<std::string> header_ids(const CellGrid& grid) {
  std::vector<std::string> ids;
  for (std::size_t column = 0; column < grid.names.size(); ++column) {
    if (column == grid.key || grid.unwanted.contains(column)) continue;
    if (!is_annotation_name(grid.names[column])) ids.push_back(grid.names[column]);
  }
  return ids;
}

/// How much names look like the IDs of samples.
enum class Likeness { none, numbered, coded };

Likeness likeness(std::span<const std::string> names) {
  std::size_t numbered = 0;
  std::map<std::size_t, std::size_t> codes_of_length;
  for (const std::string& name : names) {
    if (is_accession(name)) continue;
    const auto digits = std::ranges::count_if(name, [](char c) { return c >= '0' && c <= '9'; });
    numbered += digits > 0 ? 1 : 0;
    codes_of_length[name.size()] += digits >= 3 && !parse_number(name) ? 1 : 0;
  }
  const auto is_most = [&](std::size_t count) { return 20 * count >= 19 * names.size(); };
  for (const auto& [length, count] : codes_of_length) {
    if (is_most(count)) return Likeness::coded;
  }
  return is_most(numbered) ? Likeness::numbered : Likeness::none;
}

/// Row numbers, chromosomes and their like, which neither name features nor are a sample.
bool is_idle_key(const CellGrid& grid, const Keys& keys) {
  if (grid.key_name().empty()) return keys.are_integers;
  return !has_id_name(grid) && is_annotation_name(grid.key_name());
}

/// The column that names the features, and its cells, where the first column does not.
std::optional<std::pair<std::size_t, std::vector<std::string>>> find_better_names(
    const CellGrid& grid, const Keys& keys) {
  if (grid.names.empty() || grid.options.id_column || names_features(grid.key_name())) return {};
  const bool is_idle = is_idle_key(grid, keys);
  if (!is_idle && (keys.are_words || has_id_name(grid))) return {};
  for (auto& [column, texts] : grid.text_columns()) {
    if (names_features(grid.name(column)) || (is_idle && Keys(texts, {}).nearly_distinct)) {
      return {{column, std::move(texts)}};
    }
  }
  return {};
}

bool use_better_names(CellGrid& grid, const Keys& keys, const Run& run) {
  const auto better = find_better_names(grid, keys);
  if (!better) return false;
  const auto& [column, names] = *better;
  note(run, "{}: the features are named by column {}", grid.file, shown(grid.name(column)));
  if (is_idle_key(grid, keys)) {
    grid.unwanted.insert(grid.key);
  } else {
    grid.store_keys();
  }
  grid.key = column;
  grid.keys = {};
  for (std::size_t row = 0; row < names.size(); ++row) {
    const float number = grid.value(row, column);
    grid.keys.push_back(std::isnan(number) ? names[row] : fmt::format("{}", number));
  }
  return true;
}

class Orienter {
 public:
  Orienter(TableSet& tables, const Run& run)
      : tables_(tables), grids_(tables.grids), keys_(tables.keys), run_(run) {}

  void orient() {
    for (std::size_t t = 0; t < grids_.size(); ++t) {
      if (grids_[t].options.transpose.value_or(false) || has_row_of_labels(t)) turn(t);
    }
    // Of two tables that mirror each other, the one that names its IDs stays as it is.
    Rows order = row_range(0, tables_.view_count);
    std::ranges::reverse(order);
    std::ranges::stable_sort(order, {}, [&](std::size_t t) {
      return std::pair(!names_features(grids_[t].key_name()), has_id_name(grids_[t]));
    });
    for (const std::size_t t : order) {
      if (grids_[t].options.transpose || !lies_on_its_side(t)) continue;
      note(run_, "{} has its samples in columns, and is read that way", grids_[t].file);
      turn(t);
    }
    for (std::size_t t = 0; t < tables_.view_count; ++t) {
      if (!is_settled(t)) report_doubt(t);
    }
  }

 private:
  [[nodiscard]] bool has_row_of_labels(std::size_t t) const {
    const CellGrid& grid = grids_[t];
    if (t < tables_.view_count || grid.options.transpose) return false;
    const std::string name = grid.options.label.value_or("");
    if (name.empty()) return grid.rows() == 1 && grid.cols > 3;
    return !grid.find_header(name) && find_name(name, keys_[t].as_ids());
  }

  [[nodiscard]] bool keys_are_names(std::size_t t) const {
    const CellGrid& grid = grids_[t];
    if (has_id_name(grid) || is_annotation_name(grid.key_name())) return true;
    // A lone row of labels starts with a name only under a corner that is unlike the IDs.
    if (t >= tables_.view_count && grid.rows() == 1 && grid.options.label.value_or("").empty()) {
      return grid.names.size() > 1 && !has_digit(grid.names[0]) && has_digit(grid.names[1]);
    }
    return keys_[t].are_words || (!grid.names.empty() && keys_[t].may_be_ids());
  }

  void turn(std::size_t t) {
    const bool named = use_better_names(grids_[t], keys_[t], run_) || keys_are_names(t);
    if (named) leave_out_annotation(grids_[t], run_);
    grids_[t] = transpose(std::move(grids_[t]), named);
    keys_[t] = Keys(grids_[t]);
  }

  [[nodiscard]] bool lies_on_its_side(std::size_t t) const {
    const CellGrid& grid = grids_[t];
    if (grid.names.size() < 2) return false;
    if (const Names& known = grid.options.model_columns; !known.empty()) {
      if (model_names_in_header(grid) > 0) return false;
      if (may_name_features(t) && keys_[t].count_of(known) > 0) return true;
      const auto better = find_better_names(grid, keys_[t]);
      if (better && Keys(better->second, {}).count_of(known) > 0) return true;
    }
    // pandas numbers unnamed columns as it does rows.
    if (grid.names[1] == "0" && !names_features(grid.key_name())) return false;
    // The labels, when they have IDs, say what a sample is.
    if (const auto labels = labels_with_ids()) return header_meets(t, *labels);
    for (std::size_t other = 0; other < keys_.size(); ++other) {
      if (other != t && tables_.offers_ids(other) && header_meets(t, other)) return true;
    }
    return false;
  }

  [[nodiscard]] std::optional<std::size_t> labels_with_ids() const {
    const std::size_t t = tables_.view_count;
    return t < grids_.size() && tables_.offers_ids(t) ? std::optional(t) : std::nullopt;
  }

  [[nodiscard]] bool may_name_features(std::size_t t) const {
    return keys_[t].are_words || names_features(grids_[t].key_name());
  }

  [[nodiscard]] bool header_meets(std::size_t t, std::size_t other) const {
    const Keys& keys = keys_[t];
    // Numbers of genes may equal those of samples by chance.
    const bool by_chance =
        keys.are_integers && !has_id_name(grids_[t]) && is_annotation_name(grids_[t].key_name());
    if (!by_chance && keys_[other].shared_with(keys) > 0) return false;
    std::vector<std::string> header = header_ids(grids_[t]);
    const std::size_t half = std::min(keys_[other].size(), header.size()) / 2;
    if (keys_[other].count_of(grids_[t].names) > half) return true;

    // The IDs may be spelled differently. If one holds the other, the join says how to cut them.
    if (!may_name_features(t) || !(keys.nearly_distinct || names_features(grids_[t].key_name())))
      return false;
    const std::vector<std::string> ids = keys_[other].as_ids();
    const std::vector<std::string> own = keys.as_ids();
    if (dataset::count_shared_ids(own, ids) > 0) return false;
    header = keys.as_ids(std::move(header));
    return dataset::count_shared_ids(header, ids) > half ||
           (dataset::find_nested_ids(header, ids) && !dataset::find_nested_ids(own, ids));
  }

  // Two views that agree may both lie on their side.
  [[nodiscard]] bool is_settled(std::size_t t) const {
    const CellGrid& grid = grids_[t];
    return grid.transposed || grid.options.transpose || grid.options.id_column ||
           labels_with_ids() || keys_.size() > grids_.size() || model_names_in_header(grid) > 0;
  }

  void report_doubt(std::size_t t) const {
    const CellGrid& grid = grids_[t];
    const std::vector<std::string> header = header_ids(grid);
    const bool by_corner = names_features(grid.key_name()) && header.size() > 1;
    if (!by_corner) {
      if (header.size() < 6 || !keys_[t].are_words || !keys_[t].nearly_distinct) return;
      const Likeness above = likeness(header);
      if (above == Likeness::none) return;
      std::vector<std::string> some_keys(std::min<std::size_t>(grid.rows(), 1000));
      for (std::size_t row = 0; row < some_keys.size(); ++row) some_keys[row] = grid.keys[row];
      const Likeness beside = likeness(some_keys);
      const bool is_tall = above == Likeness::coded && grid.rows() > grid.cols;
      if (above < beside || (above == beside && !is_tall)) return;
    }
    tell(run_, by_corner ? Severity::warning : Severity::note,
         {.cause = Cause::unclear_orientation,
          .text = fmt::format(
              "{}: its rows, such as {}, are read as the samples, but its columns, such as {}, "
              "look like samples too",
              grid.file, shown(grid.keys[0]), shown(header.back())),
          .remedy = "transpose it if they are",
          .view = grid.options.view});
  }

  TableSet& tables_;
  std::span<CellGrid> grids_;
  std::vector<Keys>& keys_;
  const Run& run_;
};

}  // namespace

void orient(TableSet& tables, const Run& run) { Orienter(tables, run).orient(); }

}  // namespace manyview::io
