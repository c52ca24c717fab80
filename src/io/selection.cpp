#include "io/selection.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/rows.hpp"
#include "dataset/columns.hpp"
#include "dataset/ids.hpp"
#include "io/text/cells.hpp"

namespace manyview::io {
namespace {

// Takes one letter's worth from the front of `glob`, and says whether `letter` fits it.
bool takes(std::string_view& glob, char letter) {
  const bool negates = glob.starts_with("[!") || glob.starts_with("[^");
  const std::size_t first = negates ? 2 : 1,
                    end = glob.starts_with('[') ? glob.find(']', first + 1) : glob.npos;
  if (end == glob.npos) {
    const bool is_escaped = glob.size() > 1 && glob[0] == '\\';
    const char wanted = glob[is_escaped ? 1 : 0];
    glob.remove_prefix(is_escaped ? 2 : 1);
    return wanted == letter || (wanted == '?' && !is_escaped);
  }
  bool is_listed = false;
  for (std::size_t at = first; at < end; ++at) {
    const char low = glob[at], high = at + 2 < end && glob[at + 1] == '-' ? glob[at += 2] : low;
    is_listed |= low <= letter && letter <= high;
  }
  glob.remove_prefix(end + 1);
  return is_listed != negates;
}

// A shell's *, ? and [...], for which Windows has no call. A mismatch goes back to the last *.
bool matches_glob(std::string_view glob, std::string_view name) {
  std::optional<std::string_view> after_star;
  for (std::string_view unmatched; !name.empty();) {
    if (glob.starts_with('*')) {
      after_star = glob = glob.substr(1);
      unmatched = name;
    } else if (!glob.empty() && takes(glob, name[0])) {
      name.remove_prefix(1);
    } else if (after_star) {
      glob = *after_star;
      name = unmatched = unmatched.substr(1);
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*') == glob.npos;
}

/// Marks the columns that any of `patterns` matches. A column's own name is never read as a glob.
std::vector<bool> match_columns(std::span<const std::string> names, const Names& patterns,
                                Names& matched) {
  std::vector<bool> found(names.size());
  Names globs = patterns;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!patterns.contains(names[i])) continue;
    found[i] = true;
    matched.insert(names[i]);
    globs.erase(names[i]);
  }
  for (const std::string& glob : globs) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (!matches_glob(glob, names[i])) continue;
      found[i] = true;
      matched.insert(glob);
    }
    if (const auto near =
            glob.find_first_of("*?[") == glob.npos ? find_name(glob, names) : std::nullopt) {
      found[*near] = true;
      matched.insert(glob);
    }
  }
  return found;
}

void pick(Table& table, const TableOptions& options, const std::string& file, Names& matched) {
  const bool turned = options.transpose.value_or(false);  // the file's columns are rows by now
  const std::vector<bool> picked =
      turned ? pick_columns(table.ids, table.values.rows(), options, file, matched)
             : pick_columns(dataset::names_of(table.columns), table.values.cols(), options, file,
                            matched);
  Rows kept = row_range(0, picked.size());
  if (std::erase_if(kept, [&](std::size_t i) { return !picked[i]; }) == 0) return;
  if (turned) {
    table.values = table.values.select_rows(kept);
    table.ids = items_at<std::string>(table.ids, kept);
  } else {
    table.values = dataset::select_columns(table.values, kept);
    table.columns = items_at<Column>(table.columns, kept);
  }
}

}  // namespace

std::string name_by_position(std::size_t column) { return fmt::format("column{}", column + 1); }

std::vector<bool> pick_columns(std::span<const std::string> names, std::size_t width,
                               const TableOptions& options, const std::string& file,
                               Names& matched) {
  std::vector<bool> picked(width, true);
  if (options.keep_columns.empty() && options.drop_columns.empty()) return picked;
  std::vector<std::string> all(width);
  for (std::size_t i = 0; i < width; ++i) {
    all[i] = names.empty() || names[i].empty() ? name_by_position(i) : names[i];
  }
  if (!options.keep_columns.empty()) picked = match_columns(all, options.keep_columns, matched);
  const std::vector<bool> dropped = match_columns(all, options.drop_columns, matched);
  for (std::size_t i = 0; i < width; ++i) picked[i] = picked[i] && !dropped[i];
  if (std::ranges::count(picked, true) > 0) return picked;
  throw DataError(
      {Cause::no_column_kept,
       fmt::format("none of the columns of {} is kept; it has {}", file, quoted_list(all)),
       "check the names, or pick the columns of each view separately"});
}

MissingCodes::MissingCodes(const Names& spellings, char decimal)
    : texts_(spellings),
      numbers_(dataset::missing_numbers({spellings.begin(), spellings.end()})),
      decimal_(decimal) {}

bool MissingCodes::has(std::string_view cell) const {
  if (texts_.contains(cell)) return true;
  const auto number = numbers_.empty() ? std::nullopt : parse_number(cell, decimal_);
  return number && !overflows(*number) && has(static_cast<float>(*number));
}

void name_columns(std::span<std::string> names,
                  const std::function<std::string(std::size_t)>& by_position, char mark,
                  const std::string& file, const Run& run) {
  std::vector<std::string> named;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) names[i] = named.emplace_back(by_position(i));
  }
  if (!named.empty()) {
    note(run, "{}: empty names of features become {}", file, quoted_list(named, 3));
  }
  if (const auto renamed = dataset::make_distinct(names, mark); !renamed.empty()) {
    note(run, "{}: repeated names of features become {}", file, quoted_list(renamed, 3));
  }
}

void apply_options(Table& table, const TableOptions& options, const std::string& file,
                   Names& matched) {
  if (!options.keep_columns.empty() || !options.drop_columns.empty()) {
    pick(table, options, file, matched);
  }
  table.values = dataset::with_missing(
      table.values, dataset::missing_numbers({options.missing.begin(), options.missing.end()}));
}

void mark_missing(Labels& labels, const TableOptions& options, const std::string& file,
                  const Run& run) {
  const MissingCodes codes(options.missing);
  CellTally marked;
  for (std::string& label : labels) {
    if (!dataset::is_missing_phrase(label) && !codes.has(label)) continue;
    marked.add(label);
    label.clear();
  }
  if (marked.count == 0) return;
  note(run, "{}: {} of the {}, such as {}, are read as missing", file, marked.count, options.view,
       shown(marked.first));
}

bool cut_ids(std::vector<std::string>& ids, const TableOptions& options, const std::string& file,
             const Run& run) {
  if (!options.id_pattern) return false;
  const dataset::IdPattern pattern(*options.id_pattern);
  std::vector<std::string> cut = ids;
  std::vector<std::string> unmatched;
  std::unordered_map<std::string_view, std::size_t> first_row;
  for (std::size_t row = 0; row < ids.size(); ++row) {
    if (ids[row].empty()) continue;
    const auto part = pattern.find(ids[row]);
    part ? void(cut[row] = *part) : unmatched.push_back(ids[row]);
    const std::string& twin = ids[first_row.try_emplace(cut[row], row).first->second];
    if (twin == ids[row]) continue;
    refuse(
        "{}: the pattern turns both {} and {} into the ID {}; leave one out, or match more of them",
        file, shown(twin), shown(ids[row]), shown(cut[row]));
  }
  const bool matches = unmatched.size() + std::ranges::count(ids, "") < ids.size();
  if (const auto [was, now] = std::ranges::mismatch(ids, cut); was != ids.end()) {
    note(run, "{}: the pattern cuts IDs, such as {} to {}", file, shown(*was), shown(*now));
  }
  if (matches && !unmatched.empty()) {
    tell(run, Severity::warning,
         {Cause::unlike_samples,
          fmt::format("{}: IDs that the pattern does not match stay as they are: {}", file,
                      quoted_list(unmatched, 3)),
          "leave them out if they are no samples"});
  }
  ids = std::move(cut);
  return matches;
}

}  // namespace manyview::io
