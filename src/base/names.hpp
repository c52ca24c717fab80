#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The one rule by which names match: of samples, columns, levels, classes, views and sheets.

namespace manyview {

inline constexpr std::size_t no_match = SIZE_MAX;

/// Equal for names that differ only in letter case, spacing, punctuation, leading zeros, or the
/// version of an accession. Signs that change a meaning stay, as in "ER+", "ER-" and "age<50".
[[nodiscard]] std::string loose_name(std::string_view name);

/// For each of `wanted`, its position among `given`, or `no_match`. Equal names pair first. The
/// rest pair without regard to case and spacing, and then by `loose_name`, where that is one to
/// one.
[[nodiscard]] std::vector<std::size_t> match_names(std::span<const std::string> wanted,
                                                   std::span<const std::string> given);

[[nodiscard]] std::optional<std::size_t> find_name(std::string_view wanted,
                                                   std::span<const std::string> given);

/// The same among items, each of which has the name that `name_of` gives. Null if there is none.
template <class Items, class NameOf>
[[nodiscard]] auto* find_named(std::string_view wanted, Items& items, NameOf name_of) {
  std::vector<std::string> names;
  names.reserve(std::size(items));
  for (const auto& item : items) names.emplace_back(std::invoke(name_of, item));
  const std::optional<std::size_t> at = find_name(wanted, names);
  return at ? &items[*at] : nullptr;
}

/// Gives each of `texts` the spelling of the one of `known` that it matches, if any. The texts may
/// repeat. Returns a change as an example for a message, or nothing.
std::string respell(std::span<std::string> texts, std::span<const std::string> known);

/// Gives the texts of one column that differ only in case or spacing their commonest spelling.
/// Alleles and genotypes, such as "Aa" and "aa", stay apart. Returns an example, or nothing.
std::string unify_spellings(std::span<std::string> texts);

}  // namespace manyview
