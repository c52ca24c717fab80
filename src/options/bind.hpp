#pragma once

#include <algorithm>
#include <optional>
#include <type_traits>

#include "manyview/option_list.hpp"

namespace manyview::options {

template <class T>
struct Plain {
  using Type = T;
};
template <class T>
struct Plain<std::optional<T>> : Plain<T> {};

/// Gives `option` its type and its access to `member`: a number, an enumerator or a `bool` in the
/// order of the option's choices, an `optional` of those, `Counts`, `ByName` or `Labels`.
template <class Member>
[[nodiscard]] Option bind(Member& member, Option option) {
  using T = Plain<Member>::Type;
  constexpr bool is_choice = std::is_enum_v<T> || std::is_same_v<T, bool>;
  using Held = std::conditional_t<is_choice, std::string,
                                  std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>>;
  option.type = static_cast<Option::Type>(Value(Held()).index());
  option.get = [&member, choices = option.choices]() -> Value {
    const std::optional<T> value = member;
    if (!value) return {};
    if constexpr (is_choice) {
      return choices.at(static_cast<std::size_t>(*value));
    } else if constexpr (std::is_same_v<T, Counts> || std::is_same_v<T, Labels>) {
      return value->empty() ? Value() : Value(*value);
    } else {
      return Held(*value);
    }
  };
  option.store = [&member, choices = option.choices](const Value& value) {
    if constexpr (is_choice) {
      member = static_cast<T>(std::ranges::find(choices, std::get<Held>(value)) - choices.begin());
    } else {
      member = std::get<Held>(value);
    }
  };
  return option;
}

}  // namespace manyview::options
