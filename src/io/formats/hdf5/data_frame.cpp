// The layout: https://anndata.readthedocs.io/en/stable/fileformat-prose.html
#include "io/formats/hdf5/data_frame.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "io/formats/hdf5/matrix.hpp"

namespace manyview::io::hdf5 {
namespace {

Labels plain_texts(const Node& array) {
  if (array.shape().size() != 1 || (!array.has_numbers() && array.kind() != Node::Kind::text)) {
    refuse("{} is not a column of numbers or text; convert it in Python", array.where());
  }
  if (array.kind() == Node::Kind::text) return array.texts();
  array.require_readable(sizeof(std::string));
  Labels texts = to_labels(read_column(array));
  if (array.kind() == Node::Kind::boolean) {
    for (std::string& text : texts) text = text == "0" ? "False" : text == "1" ? "True" : "";
  }
  return texts;
}

Labels nullable_texts(const Node& column) {
  if (!column.is_group()) return plain_texts(column);
  Labels texts = plain_texts(column.at("values"));
  const std::vector<std::int32_t> mask = column.at("mask").numbers<std::int32_t>();
  if (mask.size() != texts.size()) column.refuse_damaged();
  for (std::size_t row = 0; row < mask.size(); ++row) {
    if (mask[row] != 0) texts[row].clear();
  }
  return texts;
}

// In anndata 0.7 the codes point to their categories, and later both share a group.
std::optional<Node> categories_of(const Node& column) {
  return column.is_group() ? column.find("categories") : column.attribute_target("categories");
}

/// The array that has one value for each row.
Node values_of(const Node& column) {
  return column.is_group() ? column.at(categories_of(column) ? "codes" : "values") : column;
}

Labels column_texts(const Node& column) {
  const std::optional<Node> categories = categories_of(column);
  if (!categories) return nullable_texts(column);
  const Labels levels = nullable_texts(*categories);
  const Node codes = values_of(column);
  std::size_t longest = 0;
  for (const std::string& level : levels) longest = std::max(longest, level.size());
  codes.require_readable(sizeof(std::string) + longest);
  Labels texts;
  for (const std::int64_t code : codes.numbers<std::int64_t>()) {
    if (code < -1 || code >= std::ssize(levels)) {
      refuse("{} row {} has the code {}, and there are {} categories; save it again",
             column.where(), texts.size() + 1, code, levels.size());
    }
    texts.push_back(code < 0 ? "" : levels[code]);
  }
  return texts;
}

}  // namespace

DataFrame::DataFrame(Node group)
    : group_(std::move(group)),
      index_name_(group_.attribute_text("_index")),
      columns_(group_.attribute_texts("column-order")) {
  if (!group_.is_group()) {
    refuse(
        "{} has the layout from before anndata 0.7; read the file with anndata.read_h5ad and "
        "write it again",
        where());
  }
  if (index_name_.empty()) index_name_ = "_index";
  rows_ = values_of(group_.at(index_name_)).size();
  if (rows_ > limits::rows) {
    refuse("{} has {} rows, past the limit of {}; select fewer", where(), rows_, limits::rows);
  }
}

bool DataFrame::has(const std::string& column) const {
  return std::ranges::find(columns_, column) != columns_.end();
}

std::vector<std::string> DataFrame::texts(const std::string& column) const {
  const Node node = group_.at(column);
  if (const std::size_t length = values_of(node).size(); length != rows_) {
    refuse("{} has {} values for {} rows; save it again", node.where(), length, rows_);
  }
  return column_texts(node);
}

CellGrid DataFrame::to_grid(TableOptions options, const Run& run) const {
  require_view_shape(where(), rows_, columns_.size());
  require_memory(static_cast<double>(sizeof(std::string) * rows_ * columns_.size()),
                 "reading " + where());
  std::vector<std::string> header = {index_name_};
  std::vector<Labels> cells = {index()};
  for (const std::string& column : columns_) {
    if (column == index_name_) continue;
    header.push_back(column);
    cells.push_back(texts(column));
    if (categories_of(group_.at(column))) options.text_columns.insert(column);
  }
  options.header = true;
  options.id_column = index_name_;
  options.decimal = '.';
  options.skip_rows = 0;
  std::size_t line = 0;
  const auto next_row = [&](std::vector<std::string>& row) {
    if (line > rows_) return false;
    row = header;
    for (std::size_t c = 0; line > 0 && c < row.size(); ++c) row[c] = std::move(cells[c][line - 1]);
    ++line;
    return true;
  };
  return read_grid(where(), next_row, std::move(options), run);
}

}  // namespace manyview::io::hdf5
