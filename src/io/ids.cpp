#include "io/ids.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <vector>

#include "base/messages.hpp"
#include "io/cells.hpp"

namespace manyview::io {
namespace {

/// The different keys of a table, and what kind of text they are.
class Keys {
 public:
  explicit Keys(const Table& table) {
    std::size_t words = 0;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const std::string_view key = table.keys[row];
      if (is_missing(key)) continue;
      sorted_.push_back(key);
      if (is_digits(key)) continue;
      const bool is_number = parse_number(key, table.decimal) || is_formatted_number(key);
      ++(is_number ? fractions_ : words);
    }
    const std::size_t filled = sorted_.size();
    are_words = 2 * words > filled;
    ascend =
        std::ranges::is_sorted(sorted_, {}, [](auto key) { return std::pair(key.size(), key); });
    std::ranges::sort(sorted_);
    sorted_.erase(std::unique(sorted_.begin(), sorted_.end()), sorted_.end());
    // A repeated ID should be reported, and not turn the column into a feature.
    nearly_distinct = filled > 0 && filled - sorted_.size() <= (filled + 5) / 10;
    are_integers = !are_words && fractions_ == 0;
  }

  [[nodiscard]] std::size_t size() const { return sorted_.size(); }
  [[nodiscard]] bool may_be_ids() const { return nearly_distinct && (are_words || are_integers); }

  template <class Range>
  [[nodiscard]] std::size_t count_of(const Range& texts) const {
    return std::ranges::count_if(
        texts, [&](std::string_view text) { return std::ranges::binary_search(sorted_, text); });
  }
  [[nodiscard]] std::size_t shared_with(const Keys& other) const { return count_of(other.sorted_); }

  bool are_words = false;
  bool are_integers = false;
  bool nearly_distinct = false;
  bool ascend = false;

 private:
  std::vector<std::string_view> sorted_;
  std::size_t fractions_ = 0;
};

bool has_id_name(const Table& table) {
  return !table.names.empty() && is_id_name(table.names[table.key]);
}

std::size_t model_names_in_header(const Table& table) {
  return std::ranges::count_if(
      table.names, [&](const auto& name) { return table.options.model_columns.contains(name); });
}

// The columns that hold another word in every row, where there are too many rows for chance.
Names naming_columns(const Table& table) {
  std::map<std::size_t, std::set<std::string_view>> words;
  for (std::size_t word = 0; word < table.words.size(); ++word) {
    const std::string_view cell = table.words[word];
    if (!is_word(cell) || is_formatted_number(cell)) continue;
    words[table.word_cells[word] % table.cols].insert(cell);
  }
  Names names;
  for (const auto& [column, distinct] : words) {
    if (distinct.size() >= 10 && distinct.size() == table.rows()) names.insert(table.name(column));
  }
  return names;
}

// Rows would be matched by position or by row number, while the real IDs stand beside them.
void refuse_later_ids(const Table& table) {
  const TableOptions& options = table.options;
  if (options.id_column || (table.has_ids && !table.name(table.key).empty())) return;
  const Names naming = table.has_ids ? Names() : naming_columns(table);
  for (const std::string& name : table.names) {
    const bool like_ids = is_id_name(name) || naming.contains(name);
    if (name.empty() || !like_ids || options.text_columns.contains(name) ||
        options.model_columns.contains(name)) {
      continue;
    }
    refuse(
        "{0}: column {1} looks like the IDs, but is not the first; "
        "settle it with --id-column {1} or --id-column none",
        table.file, shown(name));
  }
}

class Settler {
 public:
  Settler(std::span<Table> tables, std::size_t view_count, std::span<const ViewSchema> model,
          const Run& run)
      : tables_(tables), view_count_(view_count), model_(model), run_(run) {
    for (const Table& table : tables) keys_.emplace_back(table);
  }

  void settle() {
    // Of two tables that mirror each other, the one that names its IDs stays as it is.
    std::vector<std::size_t> order(view_count_);
    std::iota(order.rbegin(), order.rend(), 0);
    std::ranges::stable_partition(order, [&](std::size_t t) { return !has_id_name(tables_[t]); });
    for (const std::size_t t : order) orient(t);
    for (std::size_t t = 0; t < tables_.size(); ++t) {
      if (tables_[t].transposed) continue;
      tables_[t].has_ids = key_is_id(t);
      refuse_later_ids(tables_[t]);
    }
  }

 private:
  void orient(std::size_t t) {
    Table& table = tables_[t];
    if (!table.options.transpose && lies_on_its_side(t)) {
      note(run_, "{} has its samples in columns, and is read that way", table.file);
    } else if (!table.options.transpose.value_or(false)) {
      return;
    }
    const bool keys_are_names =
        has_id_name(table) || keys_[t].are_words || (!table.names.empty() && keys_[t].may_be_ids());
    if (keys_are_names && table.cols == 1) refuse("{} has no column of values", table.file);
    table = transpose(std::move(table), keys_are_names);
    keys_[t] = Keys(table);
  }

  [[nodiscard]] bool lies_on_its_side(std::size_t t) const {
    const Table& table = tables_[t];
    if (table.names.size() < 2) return false;
    if (const Names& known = table.options.model_columns; !known.empty()) {
      if (model_names_in_header(table) > 0) return false;
      if (keys_[t].are_words && keys_[t].count_of(known) > 0) return true;
    }
    if (table.names[1] == "0") return false;  // pandas numbers unnamed columns as it does rows
    const auto names_the_ids_of = [&](std::size_t other) {
      const Keys& ids = keys_[other];
      return other != t && tables_[other].cols > 1 && ids.may_be_ids() &&
             2 * ids.count_of(table.names) > std::min(ids.size(), table.cols - 1) &&
             ids.shared_with(keys_[t]) == 0;
    };
    // The labels, when they have IDs, say what a sample is.
    if (view_count_ < tables_.size() && keys_[view_count_].may_be_ids()) {
      return names_the_ids_of(view_count_);
    }
    for (std::size_t other = 0; other < view_count_; ++other) {
      if (names_the_ids_of(other)) return true;
    }
    return false;
  }

  [[nodiscard]] bool key_is_id(std::size_t t) const {
    const Table& table = tables_[t];
    const Keys& keys = keys_[t];
    if (table.options.id_column) return table.options.id_column != "none";
    if (table.cols == 1 || table.options.text_columns.contains(table.name(table.key))) return false;
    if (t < view_count_ && !model_.empty()) {
      if (model_names_in_header(table) > 0) {
        if (table.options.model_columns.contains(table.names[table.key])) return false;
        const bool names_lone_table =
            tables_.size() == 1 && keys.are_words && keys.size() == table.rows();
        return has_id_name(table) || names_lone_table ||
               (keys.may_be_ids() && (table.key == 0 || is_like_another_key(t)));
      }
      const auto takes = [&](std::size_t width) {
        return std::ranges::find(model_, width, &ViewSchema::width) != model_.end();
      };
      if (takes(table.cols) != takes(table.cols - 1) && !has_id_name(table)) {
        return takes(table.cols - 1) && keys.may_be_ids();
      }
    }
    if (has_id_name(table)) return true;
    if (!keys.may_be_ids()) return false;
    return keys.are_words || integers_are_ids(t);
  }

  [[nodiscard]] bool is_like_another_key(std::size_t t) const {
    for (std::size_t other = 0; other < tables_.size(); ++other) {
      if (other == t || tables_[other].cols == 1 || !keys_[other].may_be_ids()) continue;
      const std::size_t fewer = std::min(keys_[t].size(), keys_[other].size());
      if (5 * keys_[t].shared_with(keys_[other]) >= 4 * fewer) return true;
    }
    return false;
  }

  // Different integers may as well be counts, so they are IDs only when the tables agree on it.
  [[nodiscard]] bool integers_are_ids(std::size_t t) const {
    const Table& table = tables_[t];
    const std::string name = table.name(table.key);
    std::size_t others = 0;
    std::size_t alike = 0;
    for (std::size_t other = 0; other < tables_.size(); ++other) {
      const Table& peer = tables_[other];
      if (other == t || peer.cols == 1) continue;
      ++others;
      // Without a header to agree on, only their values can.
      const bool same_header = !peer.names.empty() && peer.name(peer.key) == name;
      alike += same_header && keys_[other].may_be_ids() ? 1 : 0;
    }
    if ((others > 0 && alike == others) || is_like_another_key(t)) return true;
    if (others == 0 && lower_case(name).ends_with("id")) return true;
    if (t < view_count_ && keys_[t].size() >= 10 &&
        (keys_[t].ascend || lower_case(name).ends_with("id"))) {
      warn(run_,
           "{}: column {} holds integers that may be IDs, and is read as a feature; "
           "settle it with --id-column NAME or --id-column none",
           table.file, shown(name));
    }
    return false;
  }

  std::span<Table> tables_;
  std::size_t view_count_;
  std::span<const ViewSchema> model_;
  const Run& run_;
  std::vector<Keys> keys_;
};

}  // namespace

void settle_ids(std::span<Table> tables, std::size_t view_count, std::span<const ViewSchema> model,
                const Run& run) {
  Settler(tables, view_count, model, run).settle();
}

}  // namespace manyview::io
