#include "dataset/labels.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string_view>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/numbers.hpp"

namespace manyview::dataset {
namespace {

bool all_numbers(const std::vector<std::string>& names) {
  return std::ranges::all_of(names, [](const auto& name) { return as_number(name).has_value(); });
}

// Doses such as 0.5 and 1.5 are classes when they repeat; a measurement hardly repeats.
bool looks_continuous(const EncodedLabels& labels, std::size_t labelled_rows) {
  if (!all_numbers(labels.names)) return false;
  const bool fractional = std::ranges::any_of(labels.names, [](const std::string& name) {
    const double value = as_number(name).value_or(0);
    return value != std::floor(value);
  });
  return fractional && (labels.names.size() > 20 || 3 * labels.names.size() > labelled_rows);
}

}  // namespace

std::optional<double> as_number(std::string_view text) {
  const double value = parse_double(text);
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::vector<std::size_t> EncodedLabels::counts() const {
  std::vector<std::size_t> counts(names.size());
  for (const int code : codes) {
    if (code != none) ++counts[code];
  }
  return counts;
}

EncodedLabels encode_labels(const Labels& labels) {
  std::map<std::string_view, int> position;
  for (const std::string& label : labels) {
    if (!label.empty()) position.try_emplace(label);
  }
  EncodedLabels coded;
  for (const auto& entry : position) coded.names.emplace_back(entry.first);
  if (all_numbers(coded.names)) std::ranges::stable_sort(coded.names, {}, as_number);
  for (int next = 0; const std::string& name : coded.names) position[name] = next++;
  coded.codes.reserve(labels.size());
  for (const std::string& label : labels) {
    coded.codes.push_back(label.empty() ? EncodedLabels::none : position[label]);
  }
  return coded;
}

void require_one_a_row(std::size_t count, std::size_t rows, std::string_view what) {
  if (count == rows) return;
  refuse("there are {} {} for {} rows; give one for each row", count, what, rows);
}

void require_classes(const EncodedLabels& labels) {
  const std::size_t classes = labels.names.size();
  const std::size_t labelled_rows =
      labels.codes.size() - std::ranges::count(labels.codes, EncodedLabels::none);
  if (classes == 0) refuse("no sample has a label; give labels for at least two classes");
  if (classes == 1) {
    refuse("every label is '{}', which is one class; give samples of at least two",
           labels.names[0]);
  }
  if (looks_continuous(labels, labelled_rows) ||
      (classes > 30 && 4 * classes > 3 * labelled_rows)) {
    throw DataError(
        {.cause = Cause::measurement_as_classes,
         .text = fmt::format(
             "the labels look continuous, or like IDs: {} different values in {} rows, such as {}",
             classes, labelled_rows, quoted_list(labels.names, 3)),
         .remedy = "predict a measurement with a regressor, or choose another column"});
  }
  if (classes > limits::classes) {
    refuse("{} classes are past the limit of {}; merge the rare ones", classes, limits::classes);
  }
}

// Codes of classes run from 0 or 1 without a gap. A measurement starts anywhere, and thins out.
void doubt_classes(const EncodedLabels& labels, const Run& run) {
  const std::size_t classes = labels.names.size();
  if (classes < 12 || !all_numbers(labels.names)) return;
  const double first = *as_number(labels.names.front()), last = *as_number(labels.names.back());
  const double range = last - first + 1;
  const bool starts_like_codes = first == 0 || first == 1;
  const std::vector<std::size_t> sizes = labels.counts();
  const auto [least, most] = std::ranges::minmax(sizes);
  if (starts_like_codes && range == static_cast<double>(classes) && least > 2) return;
  Diagnostic diagnostic{
      .cause = Cause::measurement_as_classes,
      .text = fmt::format("the labels are {} numbers from {} to {}", classes, first, last),
      .remedy = "if they are a measurement, use a regressor"};
  const bool thins_out = 3 * std::max(sizes.front(), sizes.back()) <= most;
  const auto tiny = std::ranges::count_if(sizes, [](std::size_t size) { return size <= 2; });
  const bool is_dense = 2 * static_cast<double>(classes) >= range;
  if (!starts_like_codes && (is_dense ? thins_out || tiny > 2 : 2 * tiny > std::ssize(sizes))) {
    diagnostic.text +=
        ", which look like a measurement; if they are classes, put a letter before each";
    throw DataError(diagnostic);
  }
  diagnostic.text += ", and each is taken as a class";
  tell(run, Severity::warning, diagnostic);
}

}  // namespace manyview::dataset
