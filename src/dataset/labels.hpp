#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/messages.hpp"
#include "manyview/view.hpp"

namespace manyview::dataset {

/// Labels or groups as small numbers.
struct EncodedLabels {
  static constexpr int none = -1;

  std::vector<std::string> names;  ///< Numbers in numeric order, other names in byte order.
  std::vector<int> codes;          ///< For each row, a position in `names`, or `none`.

  /// The number of rows under each name.
  [[nodiscard]] std::vector<std::size_t> counts() const;
};

/// A label as a finite number, if it is one.
[[nodiscard]] std::optional<double> as_number(std::string_view text);

[[nodiscard]] EncodedLabels encode_labels(const Labels& labels);

/// Refuses labels, groups or the like that are not one for each row.
void require_one_a_row(std::size_t count, std::size_t rows, std::string_view what);

/// Refuses labels that are no classification target: none, one class, too many, or a measurement.
void require_classes(const EncodedLabels& labels);

/// Refuses whole numbers that are plainly a measurement, such as ages, and warns of any that may
/// be.
void doubt_classes(const EncodedLabels& labels, const Run& run);

}  // namespace manyview::dataset
