#include "dataset/columns.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/rows.hpp"
#include "base/spelling.hpp"
#include "dataset/cells.hpp"
#include "dataset/levels.hpp"
#include "dataset/sparse.hpp"

namespace manyview::dataset {
namespace {

bool named(std::span<const Column> columns) {
  return std::ranges::any_of(columns, [](const Column& column) { return !column.name.empty(); });
}

// For each of the model's columns, where it is in `view`, or `no_match`.
std::vector<std::size_t> find_columns(const ViewSchema& known, const View& view, const Run& run) {
  if (!named(known.columns) || !named(view.columns) ||
      std::ranges::equal(known.columns, view.columns, {}, &Column::name, &Column::name)) {
    if (view.values.cols() != known.width) {
      refuse("view '{}' has {} columns, but the model was trained on {}; give the same columns",
             known.name, view.values.cols(), known.width);
    }
    return row_range(0, known.width);
  }
  const ColumnNames names = names_of(view.columns), wanted = names_of(known.columns);
  const Rows sources = match_names(wanted, names);
  Labels absent, extra = names;
  std::string example;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (sources[i] == no_match) {
      absent.push_back(wanted[i]);
      continue;
    }
    if (names[sources[i]] != wanted[i])
      example = shown(names[sources[i]]) + " for " + shown(wanted[i]);
    extra[sources[i]].clear();
  }
  std::erase(extra, "");
  std::unordered_map<std::string, std::string_view> near;
  for (const std::string& name : extra) near[loose_name(name)] = name;
  for (const std::string& name : absent) {
    const auto twin = near.find(loose_name(name));
    if (twin == near.end()) continue;
    refuse(
        "view '{}' has {} for the model's column {}, but several are named so; give the columns "
        "exactly as in training",
        known.name, shown(twin->second), shown(name));
  }
  if (2 * absent.size() >= wanted.size()) {
    refuse("view '{}' lacks {} of the model's columns: {}{}; add them, with empty cells if unknown",
           known.name, absent.size(), quoted_list(absent, 20),
           extra.empty() ? "" : ", and has others, such as " + shown(extra.front()));
  }
  if (!absent.empty()) {
    warn(run, "view '{}' lacks {} of the model's columns, which count as missing: {}", known.name,
         absent.size(), quoted_list(absent));
  }
  if (!example.empty())
    note(run, "view '{}' spells columns another way, such as {}", known.name, example);
  if (!extra.empty()) {
    note(run, "view '{}': ignoring columns that the model does not know: {}", known.name,
         quoted_list(extra));
  }
  return sources;
}

Matrix select_sparse(const Matrix& values, const std::vector<std::size_t>& sources) {
  std::vector<std::uint32_t> destination(values.cols(), UINT32_MAX);
  for (std::uint32_t i = 0; i < sources.size(); ++i) {
    if (sources[i] != no_match) destination[sources[i]] = i;
  }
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
    if (sources[i] == no_match) continue;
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

std::vector<const Column*> known_columns(const ViewSchema& known, const ColumnNames& names,
                                         std::size_t width) {
  std::vector<const Column*> columns(width);
  const ColumnNames known_names = names_of(known.columns);
  if (names.empty() || known_names.empty() || names == known_names) {
    if (width != known.columns.size()) return columns;
    for (std::size_t i = 0; i < width; ++i) columns[i] = &known.columns[i];
    return columns;
  }
  for (std::size_t i = 0; const std::size_t at : match_names(names, known_names))
    columns.at(i++) = at == no_match ? nullptr : &known.columns[at];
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
                              out[i] = sources[i] == no_match ? missing_value : cells[sources[i]];
                          });
}

std::vector<float> missing_numbers(const Labels& spellings) {
  std::vector<float> numbers;
  for (const std::string& text : spellings) {
    const auto number = parse_number(text) ? parse_number(text) : parse_number(text, ',');
    if (number && !overflows(*number)) numbers.push_back(static_cast<float>(*number));
  }
  return numbers;
}

void mark_missing(std::span<float> row, std::span<const float> codes,
                  std::span<const Column> columns) {
  for (std::size_t j = 0; j < row.size() && !codes.empty(); ++j) {
    if (std::ranges::count(codes, row[j]) > 0 && (columns.empty() || columns[j].levels.empty()))
      row[j] = missing_value;
  }
}

Matrix with_missing(const Matrix& values, const std::vector<float>& codes) {
  if (codes.empty()) return values;
  const auto mark = [codes](float& value) {
    if (std::ranges::count(codes, value) > 0) value = missing_value;
  };
  if (values.is_sparse() && std::ranges::count(codes, 0.0F) == 0) {
    return filter_entries(values, values.cols(), [&](std::uint32_t&, float& value) {
      mark(value);
      return true;
    });
  }
  return Matrix::generate(values.rows(), values.cols(), [=](std::size_t row, std::span<float> out) {
    values.read_row(row, out);
    std::ranges::for_each(out, mark);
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
  const std::vector<float> codes = missing_numbers(known.reading.missing);
  if (recodings.empty()) return with_missing(values, codes);
  return Matrix::generate(values.rows(), known.width, [=](std::size_t row, std::span<float> out) {
    values.read_row(row, out);
    for (const Recoding& recoding : recodings) {
      float& cell = out[recoding.column];
      if (!std::isnan(cell)) cell = recoding.codes.at(cell);
    }
    mark_missing(out, codes, known.columns);
  });
}

}  // namespace manyview::dataset
