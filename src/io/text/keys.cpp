#include "io/text/keys.hpp"

#include "dataset/ids.hpp"
#include "io/text/cells.hpp"

namespace manyview::io {

Keys::Keys(const CellGrid& grid) : pattern_(grid.options.id_pattern) {
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    if (!is_missing(grid.keys[row])) sorted_.push_back(grid.keys[row]);
  }
  describe(grid.decimal);
  // A table of labels may have a few rows for each sample.
  repeats = grid.options.label && are_words && !nearly_distinct && size() >= 10 &&
            8 * size() > grid.rows();
  nearly_distinct |= repeats;
}

Keys::Keys(std::span<const std::string> ids, const TableOptions& options)
    : sorted_(ids.begin(), ids.end()), pattern_(options.id_pattern) {
  std::erase(sorted_, "");
  describe('.');
}

void Keys::describe(char decimal) {
  std::size_t words = 0;
  std::size_t fractions = 0;
  for (const std::string_view key : sorted_) {
    if (is_digits(key)) continue;
    const bool is_number =
        parse_number(key, decimal) || is_formatted_number(key) || is_censored(key, decimal);
    ++(is_number ? fractions : words);
  }
  const std::size_t filled = sorted_.size();
  are_words = 2 * words > filled;
  are_integers = !are_words && fractions == 0;
  ascend = std::ranges::is_sorted(sorted_, {}, [](auto key) { return std::pair(key.size(), key); });
  std::ranges::sort(sorted_);
  sorted_.erase(std::unique(sorted_.begin(), sorted_.end()), sorted_.end());
  // A repeated ID should be reported, and not turn the column into a feature.
  nearly_distinct = filled > 0 && filled - sorted_.size() <= (filled + 5) / 10;
}

std::vector<std::string> Keys::as_ids(std::vector<std::string> names) const {
  return pattern_ ? dataset::IdPattern(*pattern_).cut(names) : std::move(names);
}

bool has_id_name(const CellGrid& grid) {
  return !grid.names.empty() && is_id_name(grid.key_name());
}

std::size_t model_names_in_header(const CellGrid& grid) {
  return std::ranges::count_if(
      grid.names, [&](const auto& name) { return grid.options.model_columns.contains(name); });
}

}  // namespace manyview::io
