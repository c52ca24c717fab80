#include <algorithm>
#include <array>
#include <charconv>

#include "base/messages.hpp"
#include "dataset/ids.hpp"
#include "io/table_options.hpp"

namespace manyview::io {
namespace {

using Kind = ReadOption::Kind;
using Values = std::span<const std::string>;

template <Names TableOptions::* names>
void add_names(TableOptions& options, Values values) {
  (options.*names).insert(values.begin(), values.end());
}

void set_separator(TableOptions& options, Values values) {
  const std::string& text = values[0];
  if (text.size() == 1 && text != "\"") {
    options.separator = text[0];
  } else if (text == "tab" || text == "\\t") {
    options.separator = '\t';
  } else if (text == "comma" || text == "semicolon" || text == "space") {
    options.separator = text == "comma" ? ',' : text == "space" ? ' ' : ';';
  } else {
    refuse("give one character, or one of 'comma', 'semicolon', 'tab' and 'space'");
  }
}

void set_decimal(TableOptions& options, Values values) {
  if (values[0] != "." && values[0] != ",") refuse("choose one of '.', ','");
  options.decimal = values[0][0];
}

void set_skip_rows(TableOptions& options, Values values) {
  const std::string_view text = values[0];
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), options.skip_rows.emplace());
  if (error != std::errc() || end != text.data() + text.size())
    refuse("give a whole number, 0 or more");
}

void set_header(TableOptions& options, Values values) {
  if (values[0] != "yes" && values[0] != "no") refuse("choose one of 'yes', 'no'");
  options.header = values[0] == "yes";
}

void set_id_pattern(TableOptions& options, Values values) {
  const dataset::IdPattern is_valid(values[0]);
  options.id_pattern = values[0];
}

void set_long(TableOptions& options, Values values) {
  if (values.size() != 3 || Names(values.begin(), values.end()).size() != 3) {
    refuse("name three columns: those of the sample, the feature and the value");
  }
  options.long_columns = {values[0], values[1], values[2]};
}

constexpr auto all_options = std::to_array<ReadOption>({
    {"id_column", "NAME",
     "Take the sample IDs from this column. Give 'none' if the table has no IDs", Kind::text,
     [](TableOptions& options, Values values) { options.id_column = values[0]; }},
    {"id_pattern", "REGEX",
     "Keep only the part of each ID that this pattern, or its first group, matches", Kind::text,
     set_id_pattern},
    {"keep_columns", "A,B*", "Read only these columns of the file, and its IDs", Kind::list,
     add_names<&TableOptions::keep_columns>},
    {"drop_columns", "A,B*", "Leave out these columns of the file", Kind::list,
     add_names<&TableOptions::drop_columns>},
    {"categorical", "A,B", "Read the numbers in these columns as categories", Kind::list,
     add_names<&TableOptions::text_columns>},
    {"missing", "TOKEN,...", "Also read these cells as missing, such as -200", Kind::list,
     add_names<&TableOptions::missing>},
    {"transpose", "", "Read this view with a sample in each column", Kind::flag,
     [](TableOptions& options, Values) { options.transpose = true; }},
    {"long", "SAMPLE,FEATURE,VALUE",
     "Read a table that has a row for each sample and feature, in these three columns", Kind::list,
     set_long},
    {"separator", "CHAR",
     "Split cells at this character. Give 'tab' for a tab, or 'space' for any run of blanks",
     Kind::text, set_separator},
    {"decimal", "CHAR", "Read numbers with this decimal mark, a point or a comma", Kind::text,
     set_decimal},
    {"skip_rows", "N", "Skip this many lines at the top of the file", Kind::text, set_skip_rows},
    {"header", "yes|no", "Say whether the first row names the columns", Kind::text, set_header},
});

}  // namespace

void ReadOption::set(TableOptions& options, Values values) const {
  if (kind != Kind::flag && (values.empty() || std::ranges::count(values, "") > 0)) {
    refuse("the value is empty");
  }
  if (kind == Kind::text && values.size() > 1) refuse("give one value");
  store(options, values);
}

void ReadOption::parse(TableOptions& options, std::string_view text) const {
  set(options, kind == Kind::list ? split_list(text) : Labels{std::string(text)});
}

Labels split_list(std::string_view text) {
  Labels values(1);
  for (const char c : text) {
    if (c != ',') {
      values.back() += c;
    } else if (values.back().ends_with('\\')) {
      values.back().back() = c;
    } else {
      values.emplace_back();
    }
  }
  return values;
}

std::span<const ReadOption> read_options() { return all_options; }

}  // namespace manyview::io
