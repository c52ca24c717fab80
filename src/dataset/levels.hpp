#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "linalg/microaggregation.hpp"
#include "manyview/view.hpp"

namespace manyview::dataset {

struct EncodedLevels {
  std::vector<std::string> levels;  ///< The different texts, exactly as written, in byte order.
  std::vector<float> codes;         ///< For each cell, a position in `levels`; NaN if it is empty.
};

[[nodiscard]] EncodedLevels encode_levels(std::span<const std::string> cells);

/// Makes one level of those that `unify_spellings` takes alike. Returns an example, or nothing.
std::string unify_levels(View& view);

/// A model learns and names only the levels that so many of its samples have.
inline constexpr std::size_t least_level_samples = linalg::least_averaged;

/// The view's columns as a model keeps them: each rarer level has lost its name, but not its
/// position, so that the codes mean what they did.
[[nodiscard]] std::vector<Column> without_rare_levels(const View& view);

/// Finds new data's texts among the levels of a model's column, which must outlive it.
class LevelIndex {
 public:
  explicit LevelIndex(std::span<const std::string> levels);

  /// The level that is spelled the same, or else the only one that is the same number: a
  /// spreadsheet turns 01 into 1, and pandas turns 1 into 1.0. Words match as all names do.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view text) const;

  /// The only level that becomes `value` when it is stored as a 32-bit float.
  [[nodiscard]] std::optional<std::size_t> find(float value) const;

 private:
  std::span<const std::string> levels_;
  std::map<std::string_view, std::size_t> by_text_;
  std::map<double, std::optional<std::size_t>> by_number_;  // empty where several levels share it
  std::map<float, std::optional<std::size_t>> by_float_;
};

}  // namespace manyview::dataset
