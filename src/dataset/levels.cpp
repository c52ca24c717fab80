#include "dataset/levels.hpp"

#include <fmt/format.h>

#include "base/names.hpp"
#include "base/rows.hpp"
#include "dataset/cells.hpp"

namespace manyview::dataset {
namespace {

// A double cannot tell longer codes apart.
std::optional<double> exact_number(std::string_view text) {
  const auto number = text.size() < 16 ? parse_number(text) : std::nullopt;
  return number && !overflows(*number) ? number : std::nullopt;
}

template <class Key>
void add_once(std::map<Key, std::optional<std::size_t>>& levels, Key key, std::size_t level) {
  if (const auto [entry, is_new] = levels.try_emplace(key, level); !is_new) entry->second.reset();
}

template <class Key>
std::optional<std::size_t> look_up(const std::map<Key, std::optional<std::size_t>>& levels,
                                   Key key) {
  const auto found = levels.find(key);
  return found == levels.end() ? std::nullopt : found->second;
}

}  // namespace

EncodedLevels encode_levels(std::span<const std::string> cells) {
  std::map<std::string_view, float> code_of;
  for (const std::string& cell : cells) {
    if (!cell.empty()) code_of.try_emplace(cell);
  }
  EncodedLevels encoded;
  for (auto& [level, code] : code_of) {
    code = static_cast<float>(encoded.levels.size());
    encoded.levels.emplace_back(level);
  }
  encoded.codes.reserve(cells.size());
  for (const std::string& cell : cells) {
    encoded.codes.push_back(cell.empty() ? missing_value : code_of[cell]);
  }
  return encoded;
}

std::string unify_levels(View& view) {
  std::map<std::size_t, std::vector<float>> new_codes;
  std::string example;
  std::vector<float> row(view.values.cols());
  for (std::size_t j = 0; j < view.columns.size(); ++j) {
    Labels& levels = view.columns[j].levels;
    Labels unified = levels;
    if (unify_spellings(unified).empty()) continue;
    for (std::size_t i = 0; i < view.values.rows(); ++i) {  // for which spelling is commonest
      view.values.read_row(i, row);
      if (row[j] >= 0 && row[j] < static_cast<float>(levels.size()))
        unified.push_back(levels[static_cast<std::size_t>(row[j])]);
    }
    std::ranges::copy(levels, unified.begin());
    example = unify_spellings(unified);
    auto [names, codes] = encode_levels(std::span(unified).first(levels.size()));
    levels = std::move(names);
    new_codes[j] = std::move(codes);
  }
  if (new_codes.empty()) return example;
  view.values =
      Matrix::generate(view.values.rows(), row.size(),
                       [values = view.values, new_codes](std::size_t i, std::span<float> out) {
                         values.read_row(i, out);
                         for (const auto& [j, codes] : new_codes) {
                           if (out[j] >= 0 && out[j] < static_cast<float>(codes.size()))
                             out[j] = codes[static_cast<std::size_t>(out[j])];
                         }
                       });
  return example;
}

std::vector<Column> without_rare_levels(const View& view) {
  std::vector<Column> columns = view.columns;
  Rows categorical = row_range(0, columns.size());
  std::erase_if(categorical, [&](std::size_t j) { return columns[j].levels.empty(); });
  std::vector<std::vector<std::size_t>> counts(columns.size());
  for (const std::size_t j : categorical) counts[j].resize(columns[j].levels.size());
  std::vector<float> cells(view.values.cols());
  for (std::size_t row = 0; row < view.values.rows() && !categorical.empty(); ++row) {
    view.values.read_row(row, cells);
    for (const std::size_t j : categorical) {
      if (cells[j] >= 0 && cells[j] < static_cast<float>(counts[j].size()))
        ++counts[j][static_cast<std::size_t>(cells[j])];
    }
  }
  for (const std::size_t j : categorical) {
    for (std::size_t level = 0; level < counts[j].size(); ++level) {
      if (counts[j][level] < least_level_samples) columns[j].levels[level].clear();
    }
  }
  return columns;
}

LevelIndex::LevelIndex(std::span<const std::string> levels) : levels_(levels) {
  for (std::size_t level = 0; level < levels.size(); ++level) {
    by_text_.try_emplace(levels[level], level);
    const auto number = parse_number(levels[level]);
    if (!number || overflows(*number)) continue;
    add_once(by_float_, static_cast<float>(*number), level);
    if (exact_number(levels[level])) add_once(by_number_, *number, level);
  }
}

std::optional<std::size_t> LevelIndex::find(std::string_view text) const {
  if (const auto found = by_text_.find(text); found != by_text_.end()) return found->second;
  const auto number = exact_number(text);
  if (!number) return find_name(text, levels_);
  const auto plain = by_text_.find(fmt::format("{}", *number));
  return plain != by_text_.end() ? plain->second : look_up(by_number_, *number);
}

std::optional<std::size_t> LevelIndex::find(float value) const {
  const auto plain = by_text_.find(fmt::format("{}", value));
  return plain != by_text_.end() ? plain->second : look_up(by_float_, value);
}

}  // namespace manyview::dataset
