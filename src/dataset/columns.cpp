#include "dataset/columns.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/messages.hpp"
#include "base/rows.hpp"
#include "base/spelling.hpp"
#include "dataset/cells.hpp"
#include "dataset/levels.hpp"
#include "dataset/sparse.hpp"

namespace manyview::dataset {
namespace {

constexpr std::size_t repeated = SIZE_MAX;

bool named(std::span<const Column> columns) {
  return std::ranges::any_of(columns, [](const Column& column) { return !column.name.empty(); });
}

using Positions = std::unordered_map<std::string_view, std::size_t>;

Positions positions_of(const ColumnNames& names) {
  Positions positions;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto [entry, fresh] = positions.try_emplace(names[i], i);
    if (!fresh) entry->second = repeated;
  }
  return positions;
}

// For each of the model's columns, where it is in `view`.
std::vector<std::size_t> find_columns(const ViewSchema& known, const View& view, const Run& run) {
  if (!named(known.columns) || !named(view.columns) ||
      std::ranges::equal(known.columns, view.columns, {}, &Column::name, &Column::name)) {
    if (view.values.cols() != known.width) {
      refuse("view '{}' has {} columns, but the model was trained on {}; give the same columns",
             known.name, view.values.cols(), known.width);
    }
    return row_range(0, known.width);
  }
  ColumnNames names = names_of(view.columns);
  const ColumnNames known_names = names_of(known.columns);
  if (const std::size_t changed = respell(names, known_names); changed > 0) {
    note(run, "view '{}': {} of the model's columns are in another letter case", known.name,
         changed);
  }
  const Positions given = positions_of(names);
  const Positions wanted = positions_of(known_names);
  std::vector<std::size_t> sources;
  std::vector<std::string> absent;
  for (const Column& column : known.columns) {
    const auto found = given.find(column.name);
    if (found == given.end()) {
      absent.push_back(column.name);
    } else if (found->second == repeated || wanted.at(column.name) == repeated) {
      refuse("view '{}' has several columns named '{}'; give the columns exactly as in training",
             known.name, column.name);
    } else {
      sources.push_back(found->second);
    }
  }
  if (!absent.empty()) {
    refuse("view '{}' lacks {} of the model's columns: {}; add them, with empty cells if unknown",
           known.name, absent.size(), quoted_list(absent, 20));
  }
  std::vector<std::string> extra;
  for (const std::string& name : names) {
    if (!wanted.contains(name)) extra.push_back(name);
  }
  if (!extra.empty()) {
    note(run, "view '{}': ignoring columns that the model does not know: {}", known.name,
         quoted_list(extra));
  }
  return sources;
}

Matrix select_sparse(const Matrix& values, const std::vector<std::size_t>& sources) {
  std::vector<std::uint32_t> destination(values.cols(), UINT32_MAX);
  for (std::uint32_t i = 0; i < sources.size(); ++i) destination[sources[i]] = i;
  Rows rows = row_range(0, values.rows());
  std::ranges::replace_if(rows, [&](auto row) { return !values.has_row(row); }, Matrix::absent);
  const auto move = [&](std::uint32_t& column, float& /*value*/) {
    column = destination[column];
    return column != UINT32_MAX;
  };
  return filter_entries(values, sources.size(), move).select_rows(rows);
}

// A column's new value for each value that it holds.
struct Recoding {
  std::size_t column;
  std::unordered_map<float, float> codes;
  std::unordered_map<float, std::size_t> rows{};  // that hold each
};

std::vector<Recoding> find_recodings(const ViewSchema& known, const View& view,
                                     const std::vector<std::size_t>& sources) {
  std::vector<Recoding> recodings;
  for (std::size_t i = 0; i < known.width && !view.columns.empty(); ++i) {
    const Column& given = view.columns[sources[i]];
    const auto text = std::ranges::find_if_not(given.levels, is_missing);
    const bool categorical = !known.columns.empty() && !known.columns[i].levels.empty();
    if (!categorical && text != given.levels.end()) {
      refuse("view '{}', column '{}' holds text such as '{}', but the model was trained on numbers",
             known.name, given.name, *text);
    }
    if (categorical || !given.levels.empty()) recodings.push_back({i, {}});
  }
  std::vector<float> cells(view.values.cols());
  for (std::size_t row = 0; row < view.values.rows() && !recodings.empty(); ++row) {
    view.values.read_row(row, cells);
    for (Recoding& recoding : recodings) {
      const float value = cells[sources[recoding.column]];
      if (std::isnan(value)) continue;
      recoding.codes.try_emplace(value, missing_value);
      ++recoding.rows[value];
    }
  }
  return recodings;
}

// Text such as "NA" is a level where the model has it, and otherwise a missing value. A model
// cannot tell a new level from one that was too rare to keep, so where it had those, it takes both
// alike. Returns whether a level was so taken without a warning.
bool match_levels(const ViewSchema& known, const Column& given, Recoding& recoding,
                  const Run& run) {
  if (known.columns.empty()) return false;
  const Column& column = known.columns[recoding.column];
  const LevelIndex index(column.levels);
  const auto nameless = std::ranges::find(column.levels, "");
  const bool had_rare = nameless != column.levels.end();
  bool has_rare = false;
  std::set<std::string> unseen;
  for (auto& [value, code] : recoding.codes) {
    const bool is_level = value >= 0 && value < static_cast<float>(given.levels.size());
    const std::string text =
        is_level ? given.levels[static_cast<std::size_t>(value)] : fmt::format("{}", value);
    if (const auto level = is_level ? index.find(text) : index.find(value)) {
      code = static_cast<float>(*level);
    } else if (!is_missing(text)) {
      if (had_rare) code = static_cast<float>(nameless - column.levels.begin());
      if (had_rare && recoding.rows[value] < least_level_samples) {
        has_rare = true;
      } else {
        unseen.insert(text);
      }
    }
  }
  if (!unseen.empty()) {
    warn(run, "view '{}', column '{}': levels not seen in training{}: {}", known.name, column.name,
         had_rare ? ", or too rare there, count as none of the known ones" : " count as missing",
         quoted_list(std::vector(unseen.begin(), unseen.end())));
  }
  return has_rare;
}

}  // namespace

ColumnNames names_of(std::span<const Column> columns) {
  ColumnNames names(named(columns) ? columns.size() : 0);
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = columns[i].name;
  return names;
}

std::size_t respell(std::span<std::string> names, std::span<const std::string> known) {
  if (known.empty() || std::ranges::equal(names, known)) return 0;
  struct Spellings {
    std::vector<std::string*> given;
    std::vector<const std::string*> known;
  };
  std::unordered_map<std::string, Spellings> by_letters;
  for (std::string& name : names) by_letters[lower_case(name)].given.push_back(&name);
  for (const std::string& name : known) by_letters[lower_case(name)].known.push_back(&name);
  std::size_t changed = 0;
  for (const auto& [letters, found] : by_letters) {
    if (found.given.size() != 1 || found.known.size() != 1) continue;
    if (std::exchange(*found.given[0], *found.known[0]) != *found.known[0]) ++changed;
  }
  return changed;
}

std::vector<const Column*> known_columns(const ViewSchema& known, ColumnNames names,
                                         std::size_t width) {
  std::vector<const Column*> columns(width);
  const ColumnNames known_names = names_of(known.columns);
  if (names.empty() || known_names.empty() || names == known_names) {
    if (width != known.columns.size()) return columns;
    for (std::size_t i = 0; i < width; ++i) columns[i] = &known.columns[i];
    return columns;
  }
  respell(names, known_names);
  const Positions positions = positions_of(known_names);
  for (std::size_t i = 0; i < width; ++i) {
    const auto found = positions.find(names.at(i));
    if (found == positions.end() || found->second == repeated) continue;
    columns[i] = &known.columns[found->second];
  }
  return columns;
}

ColumnNames make_distinct(std::span<std::string> names, char mark) {
  std::unordered_map<std::string, std::size_t> uses;
  for (const std::string& name : names) uses.try_emplace(name);
  ColumnNames changed;
  if (uses.size() == names.size()) return changed;
  for (std::string& name : names) {
    std::size_t& count = uses[name];
    if (count++ == 0) continue;
    while (uses.contains(fmt::format("{}{}{}", name, mark, count - 1))) ++count;
    name = changed.emplace_back(fmt::format("{}{}{}", name, mark, count - 1));
  }
  return changed;
}

Matrix select_columns(const Matrix& values, const std::vector<std::size_t>& sources) {
  if (sources == row_range(0, values.cols())) return values;
  if (values.is_sparse()) return select_sparse(values, sources);
  return Matrix::generate(values.rows(), sources.size(),
                          [values, sources](std::size_t row, std::span<float> out) {
                            std::vector<float> cells(values.cols());
                            values.read_row(row, cells);
                            for (std::size_t i = 0; i < sources.size(); ++i)
                              out[i] = cells[sources[i]];
                          });
}

Matrix align_columns(const ViewSchema& known, const View& view, const Run& run) {
  const std::vector<std::size_t> sources = find_columns(known, view, run);
  std::vector<Recoding> recodings = find_recodings(known, view, sources);
  std::vector<std::string> with_rare;
  for (Recoding& recoding : recodings) {
    if (match_levels(known, view.columns[sources[recoding.column]], recoding, run))
      with_rare.push_back(column_name(known.columns, recoding.column));
  }
  if (!with_rare.empty()) {
    note(run,
         "view '{}': levels that were rare or absent in training count as none of the known ones, "
         "in {}",
         known.name, quoted_list(with_rare));
  }
  Matrix values = select_columns(view.values, sources);
  if (recodings.empty()) return values;
  return Matrix::generate(values.rows(), known.width,
                          [values, recodings](std::size_t row, std::span<float> out) {
                            values.read_row(row, out);
                            for (const Recoding& recoding : recodings) {
                              float& cell = out[recoding.column];
                              if (!std::isnan(cell)) cell = recoding.codes.at(cell);
                            }
                          });
}

}  // namespace manyview::dataset
