#include "io/table_options.hpp"

#include <algorithm>
#include <iterator>

#include "dataset/cells.hpp"

namespace manyview::io {

void override_with(TableOptions& options, const TableOptions& given) {
  if (given.separator) options.separator = given.separator;
  if (given.decimal) options.decimal = given.decimal;
  if (given.skip_rows) options.skip_rows = given.skip_rows;
  if (given.header) options.header = given.header;
  if (given.id_column) options.id_column = given.id_column;
  if (given.transpose) options.transpose = given.transpose;
  options.text_columns.insert(given.text_columns.begin(), given.text_columns.end());
  if (!given.keep_columns.empty()) options.keep_columns = given.keep_columns;
  options.drop_columns.insert(given.drop_columns.begin(), given.drop_columns.end());
  options.missing.insert(given.missing.begin(), given.missing.end());
  if (given.id_pattern) options.id_pattern = given.id_pattern;
  if (given.long_columns) options.long_columns = given.long_columns;
}

void expect_labels(TableOptions& options, const std::string& name) {
  options.label = name;
  options.all_text = name.empty();
  options.text_columns = name.empty() ? Names() : Names{name};
}

void expect_model_columns(TableOptions& options, const std::string& view,
                          std::span<const ViewSchema> model) {
  const bool known = std::ranges::count(model, view, &ViewSchema::name) > 0;
  for (const ViewSchema& schema : model) {
    if (known && schema.name != view) continue;
    // Its numbers are made missing once the table is matched with a view.
    std::ranges::copy_if(schema.reading.missing,
                         std::inserter(options.missing, options.missing.end()),
                         [](const std::string& text) { return !dataset::parse_number(text); });
    if (const Labels& names = schema.reading.long_columns;
        names.size() == 3 && !options.long_columns)
      options.long_columns = {names[0], names[1], names[2]};
    for (const Column& column : schema.columns) {
      options.model_columns.insert(column.name);
      if (!column.levels.empty()) options.text_columns.insert(column.name);
      std::ranges::copy_if(
          column.levels, std::inserter(options.kept_markers, options.kept_markers.end()),
          [](const std::string& level) { return !level.empty() && dataset::is_missing(level); });
    }
  }
}

}  // namespace manyview::io
