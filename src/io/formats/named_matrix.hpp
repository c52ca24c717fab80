#pragma once

#include <string>
#include <vector>

#include "io/formats/registry.hpp"

namespace manyview::io {

/// Numbers from a format that says which way they lie, and what their rows and columns are.
struct NamedMatrix {
  std::string where{};
  Matrix values{};
  std::vector<std::string> ids{};
  std::vector<std::string> columns{};  ///< Empty when they have no names.
};

/// Checks the names against the values, and makes those of the columns distinct.
[[nodiscard]] FileView to_view(NamedMatrix matrix, const std::string& name,
                               const TableOptions& options, const Run& run);

}  // namespace manyview::io
