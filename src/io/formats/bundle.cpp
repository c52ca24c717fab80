#include "io/formats/bundle.hpp"

#include <algorithm>

#include "base/messages.hpp"
#include "dataset/levels.hpp"
#include "io/text/cells.hpp"

namespace manyview::io {
namespace {

bool has_length(const Array& array, std::size_t length) {
  return array.rows == length || array.cols == length;
}

bool is_numeric_vector(const Array& array) {
  return array.is_vector() && array.rows * array.cols > 1 && !array.element.is_text();
}

// X1 is an item of the cell X, and S.f and S1.f are fields of S.
bool is_item_of(std::string_view name, std::string_view variable) {
  if (!name.starts_with(variable)) return false;
  const std::size_t rest = name.find_first_not_of("0123456789", variable.size());
  return rest == name.npos || name[rest] == '.';
}

bool repeats(const Labels& texts) {
  return Names(texts.begin(), texts.end()).size() < texts.size();
}

std::string description(const Array& array) {
  return fmt::format("{} ({} x {}{})", array.name.empty() ? "one array" : array.name, array.rows,
                     array.cols, array.element.is_text() ? ", text" : "");
}

}  // namespace

Bundle::Bundle(std::string path, std::vector<Array> arrays, const ReadContext& context,
               std::vector<LeftOut> left_out)
    : path_(std::move(path)),
      model_(context.model),
      run_(context.run),
      arrays_(std::move(arrays)),
      left_out_(std::move(left_out)) {
  samples_ = shared_length();
}

std::vector<FileView> Bundle::views(const Source& source, const OptionsOf& options_of) const {
  const std::vector<Array> arrays = view_arrays(source.variable);
  report_unused(source.variable, arrays);
  std::vector<FileView> views;
  for (const Array& array : arrays) {
    const std::string name = source.view_name(array.name, arrays.size());
    if (array.element.is_text() && array.is_vector() && !source.variable.empty()) {
      auto [levels, codes] = dataset::encode_levels(to_labels(array));
      const std::size_t rows = codes.size();
      views.push_back({array.where, {name, {rows, 1, std::move(codes)}, {{array.name, levels}}}});
      continue;
    }
    const TableOptions options = options_of(name);
    const Matrix values =
        to_matrix(options.transpose.value_or(false) ? array.transposed() : array, run_);
    views.push_back({array.where, {name, values}});
  }
  return views;
}

FileLabels Bundle::labels(const Source& source, TableOptions /*options*/) const {
  const Array array = label_array(source.variable);
  if (source.variable.empty() && !array.element.is_text()) {
    for (const Array& text : label_vectors(true)) {
      warn(run_, "{} is taken for the labels; if they are the text beside it, name {}", array.where,
           text.where);
    }
  }
  return {array.where, to_labels(array)};
}

bool Bundle::is_view(const Array& array) const {
  if (array.element.is_text()) return false;
  return array.name.empty() || (array.rows > 1 && array.cols > 1) ||
         std::ranges::find(model_, array.name, &ViewSchema::name) != model_.end();
}

std::optional<std::size_t> Bundle::shared_length() const {
  std::vector<Array> views;
  std::vector<Array> vectors;
  for (const Array& array : arrays_) {
    if (is_view(array)) views.push_back(array);
    if (!is_view(array) && is_numeric_vector(array)) vectors.push_back(array);
  }
  if (views.empty()) return {};
  std::vector<std::size_t> lengths = {views[0].rows, views[0].cols};
  // A model knows the width of its view, so the other length is the samples'.
  const auto known = std::ranges::find(model_, views[0].name, &ViewSchema::name);
  if (known != model_.end() && known->width == lengths[0]) std::swap(lengths[0], lengths[1]);
  for (const std::size_t length : lengths) {
    const auto fits = [&](const Array& array) { return has_length(array, length); };
    if (std::ranges::all_of(views, fits) &&
        (vectors.empty() || std::ranges::any_of(vectors, fits))) {
      return length;
    }
  }
  return {};
}

std::vector<Array> Bundle::pick(const std::string& variable) const {
  const auto named = std::ranges::find(arrays_, variable, &Array::name);
  if (named != arrays_.end()) return {*named};
  std::vector<Array> cell;
  std::ranges::copy_if(arrays_, std::back_inserter(cell),
                       [&](const Array& array) { return is_item_of(array.name, variable); });
  // A struct may hold names and labels beside its views.
  if (const auto is_no_view = [&](const Array& array) { return !is_view(array); };
      !std::ranges::all_of(cell, is_no_view)) {
    std::erase_if(cell, [&](const Array& array) {
      return is_no_view(array) &&
             (array.element.is_text() || array.name.find('.') != std::string::npos);
    });
  }
  const auto unread = std::ranges::find(left_out_, variable, &LeftOut::name);
  if (unread != left_out_.end()) {
    refuse("{}:{} ({}) cannot be read; save it as a matrix of real numbers, or text with cellstr",
           path_, variable, unread->kind);
  }
  if (cell.empty()) refuse("{} has no variable {}; it holds {}", path_, shown(variable), listing());
  return cell;
}

std::vector<Array> Bundle::view_arrays(const std::string& variable) const {
  std::vector<Array> views;
  if (variable.empty()) {
    std::ranges::copy_if(arrays_, std::back_inserter(views),
                         [&](const Array& array) { return is_view(array); });
    if (views.empty()) {
      throw Mismatch({.text = fmt::format("{} has no matrix to use as a view; it holds {}", path_,
                                          listing())});
    }
    if (!samples_) {
      throw Mismatch(
          {.text = fmt::format(
               "the variables of {} share no length that could be the number of samples: {}", path_,
               listing()),
           .remedy = fmt::format("pick each view, and the labels, as {}:VARIABLE", path_)});
    }
  } else {
    views = pick(variable);
  }
  for (Array& view : views) {
    if (view.rows != samples_ && view.cols == samples_) view = view.transposed();
  }
  return views;
}

std::vector<Array> Bundle::label_vectors(bool of_text) const {
  std::vector<Array> candidates;
  for (const Array& array : arrays_) {
    if (is_view(array) || !array.is_vector() || array.rows * array.cols <= 1) continue;
    if (array.element.is_text() != of_text || (samples_ && !has_length(array, *samples_))) continue;
    if (of_text && !repeats(to_labels(array))) continue;  // the names of the samples
    // Some files repeat the labels for each view.
    const auto same = [&](const Array& other) { return to_labels(other) == to_labels(array); };
    if (std::ranges::none_of(candidates, same)) candidates.push_back(array);
  }
  return candidates;
}

std::vector<Array> Bundle::label_vectors() const {
  const std::vector<Array> numbers = label_vectors(false);
  return numbers.empty() ? label_vectors(true) : numbers;
}

Array Bundle::label_array(const std::string& variable) const {
  if (variable.empty() && arrays_.size() == 1) return arrays_[0];
  const std::vector<Array> candidates = variable.empty() ? label_vectors() : pick(variable);
  if (candidates.size() != 1) {
    throw DataError({Cause::several_label_variables,
                     fmt::format("{} has {} vectors that could be the labels; it holds {}", path_,
                                 candidates.size(), listing()),
                     fmt::format("choose one as {}:VARIABLE, or give a file of labels", path_),
                     path_});
  }
  return candidates[0];
}

std::string Bundle::listing() const {
  std::string text;
  for (const Array& array : arrays_) text += ", " + description(array);
  for (const auto& [name, kind] : left_out_) text += fmt::format(", {} ({})", name, kind);
  return text.empty() ? "no numbers" : text.substr(2);
}

void Bundle::report_unused(const std::string& variable, const std::vector<Array>& views) const {
  const auto is_meant = [&](const std::string& name) {
    return variable.empty() || is_item_of(name, variable);
  };
  const std::vector<Array> labels = variable.empty() ? label_vectors() : std::vector<Array>();
  std::string unused;
  for (const Array& array : arrays_) {
    const bool is_used = std::ranges::count(views, array.name, &Array::name) > 0 ||
                         (labels.size() == 1 && labels[0].name == array.name);
    if (is_meant(array.name) && !is_used) unused += ", " + description(array);
  }
  if (!unused.empty()) note(run_, "{}: left out of the views: {}", path_, unused.substr(2));
  std::string unread;
  for (const auto& [name, kind] : left_out_) {
    if (is_meant(name)) unread += fmt::format(", {} ({})", name, kind);
  }
  if (unread.empty()) return;
  warn(run_, "{}: left out, as they are no matrices of real numbers: {}", path_, unread.substr(2));
}

}  // namespace manyview::io
