#include "io/bundle.hpp"

#include <algorithm>

#include "base/messages.hpp"
#include "io/cells.hpp"
#include "io/formats.hpp"
#include "io/mismatch.hpp"

namespace manyview::io {
namespace {

std::vector<Array> read_arrays(const Source& source, const Run& run) {
  if (source.format == Format::npz) return read_npz(source.path, run);
  if (source.format == Format::mat) return read_mat(source.path, run);
  if (source.format == Format::matrix_market) return {read_matrix_market(source.path, run)};
  return {parse_npy(map_file(source.path), source.path)};
}

bool has_length(const Array& array, std::size_t length) {
  return array.rows == length || array.cols == length;
}

bool is_numeric_vector(const Array& array) {
  return array.is_vector() && array.rows * array.cols > 1 && !array.element.is_text();
}

}  // namespace

Bundle::Bundle(const Source& source, std::span<const ViewSchema> model, const Run& run)
    : path_(source.path), model_(model), arrays_(read_arrays(source, run)) {
  samples_ = shared_length();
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
  std::ranges::copy_if(arrays_, std::back_inserter(cell), [&](const Array& array) {
    return array.name.starts_with(variable) && is_digits(array.name.substr(variable.size()));
  });
  if (cell.empty()) refuse("{} has no variable {}; it holds {}", path_, shown(variable), listing());
  return cell;
}

std::vector<Array> Bundle::views(const std::string& variable) const {
  std::vector<Array> views;
  if (variable.empty()) {
    std::ranges::copy_if(arrays_, std::back_inserter(views),
                         [&](const Array& array) { return is_view(array); });
    if (views.empty())
      throw Mismatch("{} has no matrix to use as a view; it holds {}", path_, listing());
    if (!samples_) {
      throw Mismatch(
          "the variables of {0} share no length that could be the number of samples: {1}; "
          "pick each view, and the labels, as {0}:VARIABLE",
          path_, listing());
    }
  } else {
    views = pick(variable);
  }
  for (Array& view : views) {
    if (view.rows != samples_ && view.cols == samples_) view = view.transposed();
  }
  return views;
}

std::vector<Array> Bundle::label_candidates() const {
  std::vector<Array> candidates;
  for (const Array& array : arrays_) {
    if (is_view(array) || !is_numeric_vector(array)) continue;
    if (samples_ && !has_length(array, *samples_)) continue;
    // Some files repeat the labels for each view.
    const auto same = [&](const Array& other) { return to_labels(other) == to_labels(array); };
    if (std::ranges::none_of(candidates, same)) candidates.push_back(array);
  }
  return candidates;
}

Array Bundle::labels(const std::string& variable) const {
  if (variable.empty() && arrays_.size() == 1) return arrays_[0];
  const std::vector<Array> candidates = variable.empty() ? label_candidates() : pick(variable);
  if (candidates.size() != 1) {
    refuse(
        "{0} has {1} vectors of numbers that could be the labels; it holds {2}; "
        "choose with --labels {0}:VARIABLE, or give a file of labels",
        path_, candidates.size(), listing());
  }
  return candidates[0];
}

std::string Bundle::listing() const {
  std::string text;
  for (const Array& array : arrays_) {
    text += fmt::format("{}{} ({} x {}{})", text.empty() ? "" : ", ",
                        array.name.empty() ? "one array" : array.name, array.rows, array.cols,
                        array.element.is_text() ? ", text" : "");
  }
  return text.empty() ? "no numbers" : text;
}

}  // namespace manyview::io
