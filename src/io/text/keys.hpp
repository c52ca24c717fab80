#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/cell_grid.hpp"

namespace manyview::io {

/// The different keys of a table, and what kind of text they are. The texts must outlive it.
class Keys {
 public:
  explicit Keys(const CellGrid& grid);
  /// Any other texts, such as the IDs of a file that says where they are.
  Keys(std::span<const std::string> ids, const TableOptions& options);

  [[nodiscard]] std::size_t size() const { return sorted_.size(); }
  [[nodiscard]] bool may_be_ids() const { return nearly_distinct && (are_words || are_integers); }

  template <class Range>
  [[nodiscard]] std::size_t count_of(const Range& texts) const {
    return std::ranges::count_if(
        texts, [&](std::string_view text) { return std::ranges::binary_search(sorted_, text); });
  }
  [[nodiscard]] std::size_t shared_with(const Keys& other) const { return count_of(other.sorted_); }

  /// These names, or else the keys, as the table's `id_pattern` would cut them.
  [[nodiscard]] std::vector<std::string> as_ids(std::vector<std::string> names) const;
  [[nodiscard]] std::vector<std::string> as_ids() const {
    return as_ids({sorted_.begin(), sorted_.end()});
  }

  bool are_words = false;
  bool are_integers = false;
  bool nearly_distinct = false;
  bool repeats = false;
  bool ascend = false;

 private:
  void describe(char decimal);

  std::vector<std::string_view> sorted_;
  std::optional<std::string> pattern_;
};

/// Tables that are read together, while it is worked out where their IDs are.
struct TableSet {
  std::span<CellGrid> grids;  ///< The first `view_count` are views, and the rest labels or groups.
  std::size_t view_count = 0;
  std::vector<Keys> keys;  ///< Those of each grid, and then the IDs of the other files.

  /// Whether `keys[t]` could name the samples of another table.
  [[nodiscard]] bool offers_ids(std::size_t t) const {
    return t >= grids.size() || (grids[t].cols > 1 && keys[t].may_be_ids());
  }
};

[[nodiscard]] bool has_id_name(const CellGrid& grid);
[[nodiscard]] std::size_t model_names_in_header(const CellGrid& grid);

}  // namespace manyview::io
