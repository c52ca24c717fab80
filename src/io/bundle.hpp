#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/array.hpp"
#include "io/source.hpp"

namespace manyview::io {

/// The arrays of a file that is not a table, and the part that each plays.
class Bundle {
 public:
  /// A variable named after one of the model's views is a view, even with a single row.
  Bundle(const Source& source, std::span<const ViewSchema> model, const Run& run);

  /// All views, or those that `variable` picks, each with its samples in rows.
  [[nodiscard]] std::vector<Array> views(const std::string& variable) const;

  /// The different vectors that may be labels.
  [[nodiscard]] std::vector<Array> label_candidates() const;

  /// The vector that `variable` picks, or the only candidate.
  [[nodiscard]] Array labels(const std::string& variable) const;

  [[nodiscard]] const std::vector<Array>& arrays() const { return arrays_; }

 private:
  /// "X1 (2000 x 240), Y (2000 x 1)", for a message.
  [[nodiscard]] std::string listing() const;
  [[nodiscard]] bool is_view(const Array& array) const;
  [[nodiscard]] std::optional<std::size_t> shared_length() const;
  [[nodiscard]] std::vector<Array> pick(const std::string& variable) const;

  std::string path_;
  std::span<const ViewSchema> model_;
  std::vector<Array> arrays_;
  std::optional<std::size_t> samples_;
};

}  // namespace manyview::io
