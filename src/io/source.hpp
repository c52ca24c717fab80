#pragma once

#include <string>

namespace manyview::io {

enum class Format { table, npy, npz, mat, matrix_market };

/// One argument of the form `[name=]path[:variable]`.
struct Source {
  std::string name{};  ///< Empty unless it was given.
  std::string path{};
  std::string variable{};  ///< Of a bundle, or the column of a table of labels.
  Format format = Format::table;

  /// The file's name without its folder and extensions.
  [[nodiscard]] std::string stem() const;
  /// The given name, or else the stem.
  [[nodiscard]] std::string view_name() const { return name.empty() ? stem() : name; }
};

/// Refuses a path that is no file, or is of a kind that we do not read.
[[nodiscard]] Source parse_source(const std::string& argument);

}  // namespace manyview::io
