#include "arguments/model_options.hpp"

#include <fast_float/fast_float.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "arguments/values.hpp"

namespace manyview::cli {
namespace {

using Type = options::Option::Type;
using options::Value;

// Not by CLI11, which reads a seed of 010 as octal.
template <class Number>
Number parse(const options::Option& option, std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const char *first = text.data(), *last = first + text.size();
  const auto [end, error] = [&] {
    if constexpr (std::is_integral_v<Number>) {
      return std::from_chars(first, last, number);
    } else {
      return fast_float::from_chars(first, last, number);
    }
  }();
  if (error != std::errc() || end != last) refuse("give {}", option.expected());
  return number;
}

template <class List>
void append(const options::Option& option, const typename List::value_type& item) {
  const Value earlier = option.get();
  List items = std::holds_alternative<List>(earlier) ? std::get<List>(earlier) : List();
  items.push_back(item);
  option.set(items);
}

void set(const options::Option& option, const std::string& text) {
  if (option.type == Type::choice) return option.set(text);
  if (option.type == Type::number) return option.set(parse<double>(option, text));
  if (option.type == Type::texts) return append<Labels>(option, text);
  const auto count = parse<std::uint64_t>(option, text);
  option.type == Type::count ? option.set(count) : append<options::Counts>(option, count);
}

std::string default_of(const options::Option& option) {
  const Value value = option.get();
  if (const auto* count = std::get_if<std::uint64_t>(&value)) return std::to_string(*count);
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
  const auto* choice = std::get_if<std::string>(&value);
  return choice != nullptr ? *choice : "";
}

Option flag_of(const options::Option& option, bool for_training) {
  Option flag{.flags = "--" + option.name,
              .value = option.type == Type::number ? "X" : "N",
              .help = option.help,
              .set = [option](const std::string& text) { set(option, text); },
              .is_list = option.type == Type::counts || option.type == Type::texts,
              .for_training = for_training,
              .usual = default_of(option)};
  std::ranges::replace(flag.flags, '_', '-');
  if (!flag.usual.empty() && flag.usual != "default") flag.help += " (default " + flag.usual + ")";
  if (option.type == Type::choice) flag.value = fmt::format("{}", fmt::join(option.choices, "|"));
  if (flag.is_list) flag.value = option.type == Type::counts ? "N[,N...]" : "A[,B...]";
  return flag;
}

void allow_by_name(Option& flag, const options::Option& by_name) {
  flag.value = fmt::format("{}|{}=X", flag.value, by_name.help);
  flag.repeats = true;
  flag.set = [by_name, set_for_all = flag.set](const std::string& text) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos) return set_for_all(text);
    auto values = std::get<options::ByName>(by_name.get());
    values[text.substr(0, equals)] = parse<double>(by_name, text.substr(equals + 1));
    by_name.set(values);
  };
}

}  // namespace

std::vector<Option> flags_of(const options::List& list, bool for_training) {
  std::vector<Option> flags;
  for (const options::Option& option : list) {
    if (option.type == Type::by_name) {
      allow_by_name(flags.back(), option);
    } else {
      flags.push_back(flag_of(option, for_training));
    }
  }
  return flags;
}

}  // namespace manyview::cli
