#include "base/names.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/spelling.hpp"

namespace manyview {
namespace {

constexpr std::string_view digits = "0123456789";

bool is_in(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

// As in ENSG00000141510.17. The 1 of "P7.1" may well be a visit.
std::string_view without_version(std::string_view name) {
  const std::size_t dot = name.find_last_not_of(digits);
  if (dot == name.npos || dot + 1 == name.size() || name[dot] != '.') return name;
  const std::size_t letter = name.substr(0, dot).find_last_not_of(digits);
  return letter != name.npos && dot - letter > 4 && !is_in(name[0], "+-.") ? name.substr(0, dot)
                                                                           : name;
}

std::string as_example(std::string_view from, std::string_view to) {
  return shown(from) + " is read as " + shown(to);
}

bool is_genotype(std::string_view folded_text) {
  for (std::size_t i = 0; i < folded_text.size(); i += 2) {
    if (i + 1 == folded_text.size() || folded_text[i] != folded_text[i + 1]) return false;
  }
  return true;
}

}  // namespace

std::string loose_name(std::string_view name) {
  name = without_version(name);
  const bool is_number = name.find_first_not_of("-.0123456789") == name.npos;
  const bool is_decimal = is_number && std::ranges::count(name, '.') == 1;
  std::string plain;
  bool after_mark = false, in_fraction = false;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    const bool is_sign = c == '-' && (i + 1 == name.size() || (i == 0 && is_number));
    if (!is_sign && is_in(c, " \t!\"#$%&'()*,-./:;?@[\\]^_`{|}~")) {
      after_mark = true;
      in_fraction = is_decimal && c == '.';
      continue;
    }
    // Numerals that a mark keeps apart stay apart, as in "1-12" and "I/II".
    const std::string_view numerals = is_in(c, digits) ? digits : "IVX";
    const bool follows = !plain.empty() && is_in(c, numerals) && is_in(plain.back(), numerals);
    if (follows && after_mark) plain += '.';
    const bool is_leading_zero = c == '0' && !in_fraction && (after_mark || !follows) &&
                                 i + 1 < name.size() && is_in(name[i + 1], digits);
    if (!is_leading_zero) plain += c;
    after_mark = false;
  }
  return folded(plain);
}

std::vector<std::size_t> match_names(std::span<const std::string> wanted,
                                     std::span<const std::string> given) {
  using Form = std::string (*)(std::string_view);
  constexpr std::size_t several = no_match - 1;
  std::vector<std::size_t> pairs(wanted.size(), no_match);
  std::vector<bool> is_taken(given.size());
  for (const Form form :
       {+[](std::string_view name) { return std::string(name); }, &folded, &loose_name}) {
    if (std::ranges::count(pairs, no_match) == 0) break;
    struct Holders {
      std::size_t wanted = no_match, given = no_match;
    };
    std::unordered_map<std::string, Holders> holders;
    const auto hold = [](std::size_t& holder, std::size_t at) {
      holder = holder == no_match ? at : several;
    };
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (pairs[i] == no_match) hold(holders[form(wanted[i])].wanted, i);
    }
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (is_taken[i]) continue;
      if (const auto found = holders.find(form(given[i])); found != holders.end())
        hold(found->second.given, i);
    }
    for (const auto& [name, own] : holders) {
      if (name.empty() || own.wanted >= several || own.given >= several) continue;
      pairs[own.wanted] = own.given;
      is_taken[own.given] = true;
    }
  }
  return pairs;
}

std::optional<std::size_t> find_name(std::string_view wanted, std::span<const std::string> given) {
  if (const auto same = std::ranges::find(given, wanted); same != given.end())
    return same - given.begin();
  const std::string name(wanted);
  const std::size_t at = match_names({&name, 1}, given).front();
  return at == no_match ? std::nullopt : std::optional(at);
}

std::string respell(std::span<std::string> texts, std::span<const std::string> known) {
  std::unordered_map<std::string, std::optional<std::size_t>> found;
  std::string example;
  for (std::string& text : texts) {
    const auto [entry, is_new] = found.try_emplace(text);
    if (is_new && !text.empty()) entry->second = find_name(text, known);
    if (!entry->second || known[*entry->second] == text) continue;
    if (example.empty()) example = as_example(text, known[*entry->second]);
    text = known[*entry->second];
  }
  return example;
}

std::string unify_spellings(std::span<std::string> texts) {
  std::unordered_map<std::string, std::size_t> counts;
  for (const std::string& text : texts) counts[text] += text.empty() ? 0 : 1;
  std::map<std::string, std::pair<std::size_t, std::string>> commonest;
  counts.erase("");
  for (const auto& [text, count] : counts) {
    auto& best = commonest[folded(text)];
    best = std::max(best, {count, text});
  }
  std::string example;
  if (commonest.size() == counts.size()) return example;
  if (commonest.size() == 1 && commonest.begin()->first.size() == 1) return example;
  for (std::string& text : texts) {
    const auto usual = commonest.find(folded(text));
    if (text.empty() || is_genotype(usual->first) || usual->second.second == text) continue;
    if (example.empty()) example = as_example(text, usual->second.second);
    text = usual->second.second;
  }
  return example;
}

}  // namespace manyview
