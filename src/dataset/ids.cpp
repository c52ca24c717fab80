#include "dataset/ids.hpp"

#include <algorithm>
#include <cctype>
#include <regex>
#include <unordered_set>

#include "base/messages.hpp"
#include "base/names.hpp"

namespace manyview::dataset {
namespace {

// std::regex recurses for each character, of the pattern and of the text.
constexpr std::size_t most_bytes = 1000;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// A plus sign tells cell types and treatments apart.
bool is_punctuation(char c) {
  return c == ' ' || (c > ' ' && c != '+' && std::ispunct(static_cast<unsigned char>(c)) != 0);
}

using Forms = std::unordered_set<std::string>;

Forms forms_of(std::span<const std::string> ids) {
  Forms forms;
  for (const std::string& id : ids) forms.insert(loose_name(id));
  forms.erase("");
  return forms;
}

std::string escaped(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (std::string_view(R"(\^$.|?*+()[]{})").find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

/// The longest part of `name` that is among `known` and splits no number.
std::string_view known_part(std::string_view name, const Forms& known) {
  const auto splits_number = [&](std::size_t at) {
    return at > 0 && at < name.size() && is_digit(name[at - 1]) && is_digit(name[at]);
  };
  for (std::size_t size = name.size(); size-- > 1;) {
    for (std::size_t at = 0; at + size <= name.size(); ++at) {
      const std::string_view part = name.substr(at, size);
      if (splits_number(at) || splits_number(at + size) || is_punctuation(part.front()) ||
          is_punctuation(part.back())) {
        continue;
      }
      if (known.contains(loose_name(part))) return part;
    }
  }
  return {};
}

/// Patterns that pick `part` out of `name`, and may serve for other names too.
std::vector<std::string> patterns_for(std::string_view name, std::string_view part) {
  const std::string before = escaped({name.begin(), part.begin()});
  const std::string_view after(part.end(), name.end());
  std::vector<std::string> patterns;
  if (before.empty()) patterns.push_back(fmt::format("^.{{{}}}", part.size()));
  patterns.push_back(fmt::format("^{}(.+){}$", before, escaped(after)));
  if (after.empty() || !is_punctuation(after[0])) return patterns;
  const std::string mark = escaped(after.substr(0, 1));
  patterns.push_back(fmt::format("^{}(.+?){}", before, mark));
  patterns.push_back(fmt::format("([^/]+?){}[^/]*$", mark));  // files in different folders
  return patterns;
}

std::optional<NestedIds> find_within(std::span<const std::string> longer,
                                     std::span<const std::string> shorter) {
  constexpr std::size_t most_examples = 200;
  constexpr std::size_t longest_example = 200;
  // The 7 in "S7" is no sign that it is row 7.
  std::size_t row = !shorter.empty() && shorter[0] == "1" ? 1 : 0;
  if (std::ranges::all_of(shorter, [&](const auto& id) { return id == std::to_string(row++); }))
    return {};
  const Forms known = forms_of(shorter);
  const std::size_t step = longer.size() / most_examples + 1;
  for (std::size_t i = 0, tries = 0; i < longer.size() && tries < 3; i += step) {
    if (longer[i].size() > longest_example) continue;
    const std::string_view part = known_part(longer[i], known);
    if (part.empty()) continue;
    ++tries;
    std::optional<NestedIds> best;
    std::size_t most = std::min(longer.size(), shorter.size()) / 2;
    for (const std::string& text : patterns_for(longer[i], part)) {
      const IdPattern pattern(text);
      const std::size_t shared = count_shared_ids(pattern.cut(longer), pattern.cut(shorter));
      if (shared <= most) continue;
      most = shared;
      best = {longer[i], std::string(part), text};
    }
    if (!best) continue;
    const IdPattern chosen(best->pattern);
    for (const std::string& name : longer) {
      if (name.size() > longest_example || name.find(part) == name.npos || chosen.find(name))
        continue;
      if (!known_part(name, {loose_name(part)}).empty()) best->rival = name;
    }
    return best;
  }
  return {};
}

}  // namespace

struct IdPattern::Compiled {
  std::regex expression;
};

IdPattern::IdPattern(const std::string& pattern) {
  if (pattern.size() > most_bytes) refuse("give a pattern of at most {} bytes", most_bytes);
  try {
    compiled_ = std::make_shared<const Compiled>(Compiled{std::regex(pattern)});
  } catch (const std::regex_error& error) {
    refuse("give a regular expression, such as '^.{{12}}' or '(.*)_R1' ({})", error.what());
  }
}

std::optional<std::string_view> IdPattern::find(std::string_view name) const {
  std::cmatch found;
  if (name.size() > most_bytes ||
      !std::regex_search(name.data(), name.data() + name.size(), found, compiled_->expression)) {
    return {};
  }
  const std::csub_match& part = found[found.size() > 1 ? 1 : 0];
  if (part.length() == 0) return {};
  return std::string_view(part.first, part.second);
}

std::vector<std::string> IdPattern::cut(std::span<const std::string> names) const {
  std::vector<std::string> ids;
  ids.reserve(names.size());
  for (const std::string& name : names) ids.emplace_back(find(name).value_or(name));
  return ids;
}

std::size_t count_shared_ids(std::span<const std::string> one, std::span<const std::string> other) {
  Forms left = forms_of(one.size() < other.size() ? one : other);
  const std::size_t all = left.size();
  for (const std::string& id : one.size() < other.size() ? other : one) {
    left.erase(loose_name(id));
  }
  return all - left.size();
}

std::optional<NestedIds> find_nested_ids(std::span<const std::string> one,
                                         std::span<const std::string> other) {
  const auto found = find_within(one, other);
  return found ? found : find_within(other, one);
}

}  // namespace manyview::dataset
