#include "manyview/frames.hpp"

#include "base/names.hpp"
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

std::optional<double> cell_value(std::string_view text, double least) {
  if (dataset::is_missing(text)) return dataset::missing_value;
  return dataset::is_below_limit(text) ? least : dataset::upper_limit(text);
}

Labels respell(Labels texts, const Labels& known) {
  manyview::respell(texts, known);
  return texts;
}

bool is_missing_phrase(std::string_view text) { return dataset::is_missing_phrase(text); }

}  // namespace manyview::frames
