// The layout: https://anndata.readthedocs.io/en/stable/fileformat-prose.html
#include "io/formats/hdf5/data_frame.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/spelling.hpp"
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

void require_known_encoding(const Node& node) {
  const std::string type = node.attribute_text("encoding-type"),
                    version = node.attribute_text("encoding-version");
  if (version <= (type == "dataframe" ? "0.3.0" : "0.2.0") && version.size() <= 5) return;
  refuse(
      "{} has version {} of the encoding {}, which is newer than this release; install a newer one",
      node.where(), shown(version), shown(type));
}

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
  require_known_encoding(group_);
  // This version numbers its arrays, the index's too.
  if (group_.attribute_text("encoding-version") == "0.3.0") {
    numbered_ = nullable_texts(group_.at("columns"));
    const std::vector<double> index = group_.attribute_numbers("df:index");
    if (index.size() != 1 || !(index[0] >= 0 && index[0] < static_cast<double>(numbered_.size())))
      refuse("{} has no single column as its index; save it with one", where());
    std::string& name = numbered_[static_cast<std::size_t>(index[0])];
    index_name_ = name = name.empty() ? "_index" : name;
    columns_ = numbered_;
    std::erase(columns_, index_name_);
  }
  if (index_name_.empty()) index_name_ = "_index";
  rows_ = values_of(array_of(index_name_)).size();
  if (rows_ > limits::rows) {
    refuse("{} has {} rows, past the limit of {}; select fewer", where(), rows_, limits::rows);
  }
}

Node DataFrame::array_of(const std::string& column) const {
  const auto number = std::ranges::find(numbered_, column) - numbered_.begin();
  Node array = group_.at(numbered_.empty() ? column : fmt::format("column_{}", number));
  require_known_encoding(array);
  return array;
}

std::vector<std::string> DataFrame::texts(const std::string& column) const {
  const Node node = array_of(column);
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
    if (categories_of(array_of(column))) options.text_columns.insert(column);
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
