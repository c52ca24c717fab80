#pragma once

#include <string>
#include <vector>

#include "io/formats/hdf5/node.hpp"
#include "io/text/cell_grid.hpp"

namespace manyview::io::hdf5 {

/// Refuses an element whose version of its encoding may mean something that is not known here.
void require_known_encoding(const Node& node);

/// A pandas data frame as anndata 0.7 and later store it, such as obs or var.
class DataFrame {
 public:
  explicit DataFrame(Node group);

  [[nodiscard]] const std::string& where() const { return group_.where(); }
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }

  [[nodiscard]] std::vector<std::string> index() const { return texts(index_name_); }

  /// A column of any type, with the empty text for a missing value.
  [[nodiscard]] std::vector<std::string> texts(const std::string& column) const;

  /// The frame as the cells of a table, whose first column holds the IDs.
  [[nodiscard]] CellGrid to_grid(TableOptions options, const Run& run) const;

 private:
  [[nodiscard]] Node array_of(const std::string& column) const;

  Node group_;
  std::string index_name_;
  std::vector<std::string> columns_, numbered_;
  std::size_t rows_ = 0;
};

}  // namespace manyview::io::hdf5
