#include "manyview/frames.hpp"

#include <set>
#include <utility>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/spelling.hpp"
#include "dataset/cells.hpp"
#include "dataset/columns.hpp"
#include "dataset/join.hpp"
#include "dataset/levels.hpp"
#include "dataset/matching.hpp"

namespace manyview::frames {

std::vector<Rows> join_rows(const std::vector<Part>& parts, std::size_t views, bool training,
                            const Run& run) {
  std::vector<dataset::JoinPart> own;
  own.reserve(parts.size());
  for (const auto& [name, rows, ids, labels] : parts)
    own.push_back({name, rows, ids, {}, {}, labels});
  dataset::Join join = dataset::join_rows(own, {views, training}, run);
  for (Rows& rows : join.rows) {
    if (rows.empty()) rows = row_range(0, join.samples);
  }
  return std::move(join.rows);
}

std::pair<std::vector<float>, Labels> encode_levels(const Labels& cells) {
  dataset::EncodedLevels encoded = dataset::encode_levels(cells);
  return {std::move(encoded.codes), std::move(encoded.levels)};
}

std::vector<KnownColumn> known_columns(const std::vector<ViewSchema>& model,
                                       const std::string& view, const Labels& names,
                                       std::size_t width) {
  std::vector<KnownColumn> all(width, {false, dataset::missing_value});
  const ViewSchema* known = dataset::likely_view(model, view, names, width);
  if (known == nullptr) return all;
  for (std::size_t i = 0; const Column* column : dataset::known_columns(*known, names, width)) {
    KnownColumn& own = all[i++];
    if (column == nullptr) continue;
    own.is_categorical = !column->levels.empty();
    if (!known->least.empty()) own.least = known->least[column - known->columns.data()];
  }
  return all;
}

std::pair<std::vector<float>, Labels> encode_texts(Labels cells, const std::string& column,
                                                   float least, const Labels& ids, const Run& run) {
  std::vector<float> numbers;
  float own_least = NAN;
  for (const std::string& cell : cells)
    own_least = std::fmin(own_least, numbers.emplace_back(dataset::number_or_nan(cell, '.')));
  if (std::isnan(least)) least = own_least;
  bool has_limits = false;
  std::size_t row = 0;
  for (; row < cells.size() && !std::isnan(least); ++row) {
    if (!std::isnan(numbers[row]) || dataset::is_missing(cells[row])) continue;
    const std::optional<double> limit =
        dataset::is_below_limit(cells[row]) ? least : dataset::upper_limit(cells[row]);
    if (!limit) break;
    numbers[row] = static_cast<float>(*limit);
    has_limits = true;
  }
  if (row == cells.size()) {
    if (has_limits)
      warn(run, "column {}: '<' gives its least value, and '>' the limit itself", shown(column));
    return {std::move(numbers), Labels()};
  }
  if (!std::isnan(own_least)) {
    throw DataError(
        {Cause::text_among_numbers,
         fmt::format("column {} holds numbers, but {} in row {}", shown(column), shown(cells[row]),
                     ids.empty() ? std::to_string(row + 1) : shown(ids[row])),
         "correct the cell"});
  }
  std::set<std::string> phrases;
  for (std::string& cell : cells) {
    if (dataset::is_missing_phrase(cell)) phrases.insert(std::exchange(cell, ""));
  }
  if (!phrases.empty())
    warn(run, "column {}: {} is read as a missing value", shown(column),
         quoted_list(Labels(phrases.begin(), phrases.end())));
  auto encoded = encode_levels(cells);
  if (const Labels& levels = encoded.second;
      levels.size() > std::max<std::size_t>(20, cells.size() / 3)) {
    tell(run, Severity::warning,
         {Cause::many_categories,
          fmt::format("column {} is read as {} categories, such as {}", shown(column),
                      levels.size(), shown(levels[0])),
          "if it holds IDs, make it the rows' names", column});
  }
  return encoded;
}

Labels respell(Labels texts, const Labels& known) {
  manyview::respell(texts, known);
  return texts;
}

bool is_missing_phrase(std::string_view text) { return dataset::is_missing_phrase(text); }

}  // namespace manyview::frames
