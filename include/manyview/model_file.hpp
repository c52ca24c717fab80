#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "manyview/classifier.hpp"
#include "manyview/clusterer.hpp"
#include "manyview/outcomes.hpp"

namespace manyview {

/// Writes one safetensors file by rename, so a failure leaves what was there.
void save(const Model& model, const std::filesystem::path& path);

/// Opens a model of any kind. A damaged file, or one from a newer release, is an `InputError`.
[[nodiscard]] Model load(const std::filesystem::path& path);
[[nodiscard]] inline Classifier load_classifier(const std::filesystem::path& path) {
  return Classifier(load(path));
}

/// The same bytes as the file holds.
[[nodiscard]] std::string to_bytes(const Model& model);
/// `file` is where they came from, for messages.
[[nodiscard]] Model from_bytes(std::string_view bytes, const std::string& file = {});

}  // namespace manyview
