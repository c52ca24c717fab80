#include "io/formats/named_matrix.hpp"

#include "base/messages.hpp"
#include "base/spelling.hpp"
#include "io/selection.hpp"

namespace manyview::io {

FileView to_view(NamedMatrix matrix, const std::string& name, const TableOptions& options,
                 const Run& run) {
  const Matrix& values = matrix.values;
  if (values.rows() != matrix.ids.size() ||
      (!matrix.columns.empty() && values.cols() != matrix.columns.size())) {
    refuse("{} is {} by {}, which does not fit the names of its rows and columns; save it again",
           matrix.where, values.rows(), values.cols());
  }
  if (options.transpose.value_or(false)) {
    refuse("{} says itself that its samples are such as {}, so it cannot be transposed",
           matrix.where, shown(matrix.ids[0]));
  }
  name_columns(matrix.columns, name_by_position, '-', matrix.where, run);  // as anndata does
  Table table{name, matrix.values, {}, std::move(matrix.ids)};
  for (std::string& column : matrix.columns) table.columns.push_back({std::move(column)});
  return {matrix.where, std::move(table)};
}

}  // namespace manyview::io
