#pragma once

#include <span>
#include <string>

#include "io/table_options.hpp"
#include "io/text/cell_grid.hpp"

namespace manyview::io {

/// Hands each table the options that a user gave for it, and refuses those that meet nothing.
class GivenOptions {
 public:
  explicit GivenOptions(const Request& request) : request_(request) {}

  [[nodiscard]] TableOptions for_view(const std::string& name);

  /// For "labels" or their kin, from a file with this stem. Ask for the views first.
  [[nodiscard]] TableOptions for_column(const std::string& name, const std::string& stem);

  /// Call it once every file is read.
  void require_used(std::span<const CellGrid> grids) const;

  Names matched;  ///< The names and globs that met a column outside the grids.

 private:
  [[nodiscard]] TableOptions given(const std::string& name);

  const Request& request_;
  Names views_;
  Names used_;  // the tables that options name
};

}  // namespace manyview::io
