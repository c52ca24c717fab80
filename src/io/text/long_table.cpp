#include "io/text/long_table.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/messages.hpp"
#include "io/text/cells.hpp"

namespace manyview::io {
namespace {

constexpr std::size_t widest_long_table = 100;

// The text column that best tells the rows of a sample apart.
std::optional<std::size_t> find_features(const CellGrid& grid) {
  std::vector<std::set<std::pair<std::string_view, std::string_view>>> pairs(grid.cols);
  std::vector<std::set<std::string_view>> words(grid.cols);
  constexpr std::size_t most_words = 1'000'000;
  std::size_t rows = 0;
  for (const auto& [row, column, text] : grid.all_words() | std::views::take(most_words)) {
    rows = row + 1;
    words[column].insert(text);
    pairs[column].emplace(grid.keys[row], text);
  }
  std::optional<std::size_t> best;
  for (std::size_t column = 0; column < grid.cols; ++column) {
    if (10 * pairs[column].size() < 9 * rows || words[column].size() < 2 ||
        2 * words[column].size() > rows) {
      continue;
    }
    if (!best || pairs[column].size() > pairs[*best].size()) best = column;
  }
  return best;
}

// The column of numbers that varies most freely, and does not just count the rows.
std::optional<std::size_t> find_values(const CellGrid& grid) {
  std::optional<std::size_t> best;
  std::size_t most = 0;
  for (std::size_t column = 0; column < grid.cols; ++column) {
    std::vector<float> numbers;
    for (std::size_t row = 0; row < grid.rows(); ++row) {
      if (const float x = grid.value(row, column); !std::isnan(x)) numbers.push_back(x);
    }
    const std::size_t variety = std::ranges::is_sorted(numbers)
                                    ? std::min<std::size_t>(numbers.size(), 1)
                                    : std::set(numbers.begin(), numbers.end()).size();
    if (variety <= most) continue;
    most = variety;
    best = column;
  }
  return best;
}

}  // namespace

std::size_t LongTable::Index::add(std::string_view name) {
  const auto [entry, is_new] = positions.try_emplace(std::string(name), names.size());
  if (is_new) names.emplace_back(name);
  return entry->second;
}

std::optional<LongTable> LongTable::for_grid(const CellGrid& grid) {
  if (!grid.options.long_columns) return {};
  const auto& [sample, feature, value] = *grid.options.long_columns;
  LongTable table;
  table.file_ = grid.file;
  std::vector<std::string> absent;
  for (std::size_t i = 0; const std::string& name : {sample, feature, value}) {
    const auto column = grid.find(name);
    column ? void(table.columns_[i++] = *column) : absent.push_back(name);
  }
  if (absent.size() > 1) return {};  // the option is meant for another table
  if (!absent.empty()) {
    refuse("{} has no column {} to read it as a long table; it has {}", grid.file, shown(absent[0]),
           quoted_list(grid.names, 20));
  }
  const std::string label = grid.options.label.value_or("");
  if (const auto column = grid.find_header(label); column && !label.empty()) {
    table.only_feature_ = label;
    table.columns_[2] = *column;
  }
  return table;
}

void LongTable::add(std::span<const std::string_view> cells, std::size_t line) {
  const std::string_view sample = cells[columns_[0]];
  const std::string_view feature = only_feature_.empty() ? cells[columns_[1]] : only_feature_;
  const std::string_view value = cells[columns_[2]];
  if (sample.empty() && value.empty()) return;
  if (sample.empty() || feature.empty()) {
    refuse("{} line {} names no {}; correct or delete that line", file_, line,
           sample.empty() ? "sample" : "feature");
  }
  entries_.push_back({samples_.add(sample), features_.add(feature), values_.size(), line});
  values_.push_back(value);
}

void LongTable::fill(CellGrid& grid, const Run& run) {
  if (entries_.empty()) return;
  const std::size_t count = features_.names.size();
  const std::vector<bool> picked =
      pick_columns(features_.names, count, grid.options, file_, grid.matched);
  grid.names = {grid.name(columns_[0])};
  std::vector<std::size_t> column_of(count);
  for (std::size_t feature = 0; feature < count; ++feature) {
    column_of[feature] = grid.names.size();
    if (picked[feature]) grid.names.push_back(features_.names[feature]);
  }
  grid.cols = grid.names.size();
  grid.was_long = true;
  grid.options.id_column = grid.names[0];
  grid.options.transpose = false;
  grid.values.reserve(samples_.names.size() * grid.cols, "reading " + file_);
  std::fill_n(&grid.values[0], samples_.names.size() * grid.cols, missing_value);

  std::ranges::stable_sort(entries_, {}, [](Entry e) { return std::pair(e.sample, e.feature); });
  const Entry* stored = nullptr;
  for (const Entry& entry : entries_) {
    if (entry.sample == grid.rows()) {
      grid.keys.push_back(samples_.names[entry.sample]);
      grid.lines.push_back(entry.line);
    }
    const std::string_view cell = values_[entry.value];
    if (!picked[entry.feature] || cell.empty()) continue;
    const std::string& name = features_.names[entry.feature];
    if (stored != nullptr && stored->sample == entry.sample && stored->feature == entry.feature) {
      if (values_[stored->value] == cell) continue;
      throw DataError(
          {Cause::repeated_long_cell,
           fmt::format("{} lines {} and {} differ on {} of the sample {}", file_, stored->line,
                       entry.line, shown(name), shown(samples_.names[entry.sample])),
           "delete one of them, or name columns that tell them apart"});
    }
    stored = &entry;
    grid.store(entry.sample, column_of[entry.feature], cell, grid.reads_as_text(name));
  }
  if (grid.options.label) return;
  const auto is_first = [&](const Entry& entry) { return values_[entry.value] == values_[0]; };
  if (grid.options.model_columns.empty() && entries_.size() > 1 &&
      std::ranges::all_of(entries_, is_first)) {
    refuse(
        "{}: every value is {}, and a pair that is not listed is read as missing; if it means 0, "
        "list it with 0",
        file_, shown(values_[0]));
  }
  note(run, "{}: {} rows give {} samples and {} features", file_, entries_.size(), grid.rows(),
       grid.cols - 1);
}

std::string suggest_long_columns(const CellGrid& grid) {
  if (grid.names.empty() || grid.cols > widest_long_table) return {};
  const auto feature = find_features(grid);
  const auto value = feature ? find_values(grid) : std::nullopt;
  if (!feature || !value || value == feature) return {};
  std::array names = {grid.name(grid.key), grid.name(*feature), grid.name(*value)};
  if (names_features(names[0]) || is_id_name(names[1])) std::swap(names[0], names[1]);
  return option_list(names);
}

}  // namespace manyview::io
