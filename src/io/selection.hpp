#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/messages.hpp"
#include "io/table_options.hpp"
#include "manyview/table.hpp"

// The options that choose among columns, cells and IDs, which serve every format alike.
namespace manyview::io {

/// "column3" for the third column of a file, when it has no name.
[[nodiscard]] std::string name_by_position(std::size_t column);

/// For each of `width` columns, whether `keep_columns` and `drop_columns` leave it in. `names` may
/// be empty. Adds the names and globs that match a column to `matched`.
[[nodiscard]] std::vector<bool> pick_columns(std::span<const std::string> names, std::size_t width,
                                             const TableOptions& options, const std::string& file,
                                             Names& matched);

/// Counts cells of one kind, and keeps the first as an example for a message.
struct CellTally {
  std::size_t count = 0;
  std::string first{};

  void add(std::string_view cell) {
    if (count++ == 0) first = cell;
  }
};

/// A user's own spellings of a missing value. A number matches however it is written.
class MissingCodes {
 public:
  MissingCodes() = default;
  explicit MissingCodes(const Names& spellings, char decimal = '.');

  [[nodiscard]] bool has(std::string_view cell) const;
  [[nodiscard]] bool has(float value) const {
    for (const float number : numbers_) {
      if (number == value) return true;
    }
    return false;
  }

 private:
  Names texts_;
  std::vector<float> numbers_;
  char decimal_ = '.';
};

/// Names each column once: by its position where it has no name, and with `mark` and a number
/// where its name comes again.
void name_columns(std::span<std::string> names,
                  const std::function<std::string(std::size_t)>& by_position, char mark,
                  const std::string& file, const Run& run);

/// Picks the columns and marks the missing values of a view that did not come as text.
void apply_options(Table& table, const TableOptions& options, const std::string& file,
                   Names& matched);

/// Empties the labels that stand for a missing value.
void mark_missing(Labels& labels, const TableOptions& options, const std::string& file,
                  const Run& run);

/// Cuts the IDs that `id_pattern` matches, and returns whether it matches any.
bool cut_ids(std::vector<std::string>& ids, const TableOptions& options, const std::string& file,
             const Run& run);

}  // namespace manyview::io
