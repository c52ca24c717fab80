#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/messages.hpp"
#include "options/list.hpp"

namespace manyview::options {
namespace {

using Type = Option::Type;

bool is_set(const Value& value) { return !std::holds_alternative<std::monostate>(value); }

std::vector<double> numbers_in(const Value& value) {
  if (const auto* count = std::get_if<std::uint64_t>(&value)) return {static_cast<double>(*count)};
  if (const auto* number = std::get_if<double>(&value)) return {*number};
  if (const auto* counts = std::get_if<Counts>(&value)) return {counts->begin(), counts->end()};
  if (const auto* by_name = std::get_if<ByName>(&value)) {
    const auto numbers = std::views::values(*by_name);
    return {numbers.begin(), numbers.end()};
  }
  return {};
}

Value read(const Option& option, const store::Reader& in) {
  if (option.type == Type::by_name) {
    const store::Reader views = in.in(option.name);
    ByName values;
    for (const std::string& view : views.names()) values[view] = views.number(view);
    return values;
  }
  if (!in.has(option.name)) return {};
  if (option.type == Type::count) return std::uint64_t{in.count(option.name)};
  if (option.type == Type::number) return in.number(option.name);
  if (option.type == Type::choice) return in.text(option.name);
  if (option.type == Type::texts) return in.texts(option.name);
  return in.counts(option.name);
}

}  // namespace

std::string Option::expected() const {
  if (type == Type::choice) return "one of " + quoted_list(choices);
  if (type == Type::texts) return "one or more texts";
  if (type == Type::number || type == Type::by_name) {
    return fmt::format("a number between {} and {}", least, most);
  }
  const std::string_view noun = type == Type::count ? "a whole number" : "whole numbers";
  if (most >= static_cast<double>(INT64_MAX)) return fmt::format("{}, {} or more", noun, least);
  return fmt::format("{} from {} to {}", noun, least, most);
}

bool Option::accepts(const Value& value) const {
  if (value.index() != static_cast<std::size_t>(type)) return false;
  if (type == Type::choice) return std::ranges::count(choices, std::get<std::string>(value)) > 0;
  return std::ranges::all_of(numbers_in(value), [&](double x) { return x >= least && x <= most; });
}

void Option::set(const Value& value) const {
  if (!accepts(value)) refuse("give {}", expected());
  store(value);
}

void complete(const List& list) {
  for (const Option& option : list) {
    const Value value = option.get();
    if (!is_set(value)) {
      if (is_set(option.fallback)) option.store(option.fallback);
    } else if (!option.accepts(value)) {
      refuse("{} is {}; give {}", option.name, fmt::join(numbers_in(value), ", "),
             option.expected());
    }
  }
}

void save(const List& list, const store::Writer& out) {
  for (const Option& option : list) {
    const Value value = option.get();
    if (const auto* count = std::get_if<std::uint64_t>(&value)) out.count(option.name, *count);
    if (const auto* number = std::get_if<double>(&value)) out.set(option.name, *number);
    if (const auto* choice = std::get_if<std::string>(&value)) out.set(option.name, *choice);
    if (const auto* counts = std::get_if<Counts>(&value)) out.counts(option.name, *counts);
    if (const auto* texts = std::get_if<Labels>(&value)) out.set(option.name, *texts);
    if (const auto* by_name = std::get_if<ByName>(&value)) {
      for (const auto& [view, number] : *by_name) out.in(option.name).set(view, number);
    }
  }
}

void load(const List& list, const store::Reader& in) {
  for (const Option& option : list) {
    const Value value = read(option, in);
    if (!is_set(value)) continue;
    in.require(option.accepts(value), option.name);
    option.store(value);
  }
  complete(list);
}

}  // namespace manyview::options
