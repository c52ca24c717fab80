#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace manyview::dataset {

/// A regular expression that picks the ID out of a longer name.
class IdPattern {
 public:
  /// Refuses a text that is no regular expression in ECMAScript's syntax.
  explicit IdPattern(const std::string& pattern);

  /// The part of `name` that the first group matches, or else the whole pattern. Never empty.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const;

  /// Each name's ID, or the whole name where there is no match.
  [[nodiscard]] std::vector<std::string> cut(std::span<const std::string> names) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

/// The number of IDs that both lists have, by their `loose_name`.
[[nodiscard]] std::size_t count_shared_ids(std::span<const std::string> one,
                                           std::span<const std::string> other);

/// Two lists that name the same samples, one of them at greater length.
struct NestedIds {
  std::string longer{};  ///< An example, and the ID that it holds.
  std::string shorter{};
  std::string pattern{};  ///< After it, most IDs of the smaller list are shared.
  std::string rival{};    ///< One that holds the same ID and does not fit the pattern, if any.
};

[[nodiscard]] std::optional<NestedIds> find_nested_ids(std::span<const std::string> one,
                                                       std::span<const std::string> other);

}  // namespace manyview::dataset
