#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arguments/command.hpp"
#include "manyview/output.hpp"

namespace manyview::cli {

/// Where a table of results goes.
struct Destination {
  std::string path;  ///< Standard output when empty.
  bool verbatim = false;

  /// -o and --verbatim.
  [[nodiscard]] std::vector<Option> options(const std::string& help);
};

/// Writes rows, cell by cell, as CSV or as the JSON object {"rows": [{column: value, ...}, ...]}.
class ResultWriter {
 public:
  /// Refuses a path that cannot be written, so make it before the work starts.
  ResultWriter(const Destination& destination, bool json);

  void start(const std::vector<std::string>& columns);

  /// An empty text is null in JSON.
  void text(std::string_view cell);
  /// Joined by '|' in CSV, and an array in JSON.
  void list(std::span<const std::string_view> items);
  void number(float cell);
  /// To 12 digits, for a value that may be large beside its spread. NaN is an empty cell.
  void precise_number(double cell);
  void integer(std::size_t cell);

  /// Puts the file in place. In JSON, the members of the object `extra` follow the rows.
  void commit(std::string_view extra = "{}");

 private:
  void add(std::string_view encoded);
  [[nodiscard]] std::string csv_cell(std::string_view text) const;

  OutputFile file_;
  bool json_;
  bool verbatim_;
  std::vector<std::string> prefixes_;  // what stands before each cell of a row
  std::size_t column_ = 0;
  std::size_t rows_ = 0;
  std::string buffer_;
};

}  // namespace manyview::cli
