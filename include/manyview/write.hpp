#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "manyview/cohort.hpp"
#include "manyview/output.hpp"
#include "manyview/result.hpp"

namespace manyview::io {

/// Writes a table, part after part, as CSV or as {"rows": [{column: value, ...}, ...]} in JSON.
class ResultWriter {
 public:
  /// Refuses a path that cannot be written, so make it before the work starts. Unless it is
  /// `verbatim`, CSV gets a ' before any text that a spreadsheet would run as a formula. A path
  /// that ends in .tsv gets tabs.
  ResultWriter(const std::string& path, bool json, bool verbatim);

  /// With a `cohort`, each row starts with the ID of its sample: that in `samples` if those are
  /// given, and otherwise the cohort's next. After its last, another cohort may follow.
  void write(const Result& part, const Cohort* cohort = nullptr,
             const std::vector<std::size_t>& samples = {});

  /// Puts the file in place. In JSON, the members of the object `extra` follow the rows.
  void commit(std::string_view extra = "{}");

 private:
  OutputFile file_;
  bool json_;
  bool verbatim_;
  const char* separator_;
  std::size_t rows_ = 0;
  std::size_t next_sample_ = 0;
  std::vector<std::string> prefixes_;  // what stands before each cell of a row
};

/// Refuses a path whose extension promises a known format other than `own`, such as ".csv".
void require_extension(const std::string& path, std::string_view own);

/// The bytes in front of the values of a float32 .npy file in C order.
[[nodiscard]] std::string npy_header(std::size_t rows, std::size_t cols);

}  // namespace manyview::io
