#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "manyview/run.hpp"
#include "manyview/view.hpp"

// The rules about data, for a front end that turns its own language's data frames into views.
namespace manyview::frames {

struct Part {
  std::string name{};
  std::size_t rows = 0;
  Labels ids{};     ///< None to match its rows by position.
  Labels labels{};  ///< Of a part that is no view. With them an ID may repeat, in rows that agree.
};

/// For each part, its row for each sample, or `Matrix::absent`. The first `views` parts bring the
/// samples, and the others are labels or the like.
[[nodiscard]] std::vector<std::vector<std::size_t>> join_rows(const std::vector<Part>& parts,
                                                              std::size_t views, bool training,
                                                              const Run& run);

/// A categorical column: each cell's position in the levels, and the levels.
[[nodiscard]] std::pair<std::vector<float>, Labels> encode_levels(const Labels& cells);

/// What a model knows of one column of a new table.
struct KnownColumn {
  bool is_categorical = false;
  float least = 0;  ///< In training, or NaN.
};

/// For each of the `width` columns of a table, which may have no `names`.
[[nodiscard]] std::vector<KnownColumn> known_columns(const std::vector<ViewSchema>& model,
                                                     const std::string& view, const Labels& names,
                                                     std::size_t width);

/// A column of text, as numbers if it holds some, and else as `encode_levels` gives it. "<LOD" is
/// the model's `least`, or for NaN the column's own. `ids` name the rows in messages, or are empty.
[[nodiscard]] std::pair<std::vector<float>, Labels> encode_texts(Labels cells,
                                                                 const std::string& column,
                                                                 float least, const Labels& ids,
                                                                 const Run& run);

/// The texts, each in the spelling of the one of `known` that it matches.
[[nodiscard]] Labels respell(Labels texts, const Labels& known);

/// Whether a text such as "[Not Available]" is missing even among words.
[[nodiscard]] bool is_missing_phrase(std::string_view text);

}  // namespace manyview::frames
