#include "store/safetensors.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/messages.hpp"

namespace manyview::store {
namespace {

using Json = nlohmann::json;

const char* type_name(const Tensor& tensor) {
  return Tensor::type_names.at(static_cast<std::size_t>(tensor.type));
}

// Covers names, shapes and values in name order, so another writer's layout does not matter.
std::string checksum(std::string_view settings, const std::map<std::string, Tensor>& tensors) {
  XXH64_hash_t hash = XXH3_64bits(settings.data(), settings.size());
  for (const auto& [name, tensor] : tensors) {
    std::string label = fmt::format("{} {} {}", name, tensor.rows, tensor.cols);
    if (tensor.type != Tensor::Type::float32) label += type_name(tensor);
    hash = XXH3_64bits_withSeed(label.data(), label.size(), hash);
    hash = XXH3_64bits_withSeed(tensor.bytes.data(), tensor.bytes.size(), hash);
  }
  return fmt::format("{:016x}", hash);
}

std::string encode_settings(const Archive& archive) {
  Json settings = Json::object();
  for (const auto& [name, setting] : archive.settings) {
    settings[name] = std::visit([](const auto& value) { return Json(value); }, setting);
  }
  try {
    return settings.dump();
  } catch (const Json::type_error&) {
    refuse("a view, column or class name is not UTF-8; rename it, and train again");
  }
}

Setting decode_setting(const Json& value) {
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  if (!value.empty() && value.at(0).is_string()) return value.get<Texts>();
  return value.get<Integers>();
}

// `unclaimed` counts down the data's bytes, so overlapping entries cannot multiply them.
Tensor decode_tensor(const Json& entry, std::string_view data, std::size_t& unclaimed) {
  const auto size = [&](const char* field, std::size_t index) -> std::size_t {
    return entry.at(field).at(index).get_ref<const Json::number_unsigned_t&>();
  };
  const auto type = std::ranges::find(Tensor::type_names, entry.at("dtype").get<std::string>());
  Tensor tensor{static_cast<Tensor::Type>(type - Tensor::type_names.begin()), size("shape", 0),
                size("shape", 1)};
  const std::size_t begin = size("data_offsets", 0);
  const std::size_t end = size("data_offsets", 1);
  if (begin > end || end > data.size() || end - begin > unclaimed) {
    refuse("it is cut short or damaged; copy it again, or train again");
  }
  unclaimed -= end - begin;
  if (type == Tensor::type_names.end() || tensor.rows > INT32_MAX || tensor.cols > INT32_MAX ||
      tensor.rows * tensor.cols * tensor.element_size() != end - begin) {
    refuse("a tensor's shape does not fit its data, so it is damaged; copy it again");
  }
  tensor.bytes = data.substr(begin, end - begin);
  return tensor;
}

int decode_version(const std::string& text) {
  for (int version = 1; version <= format_version; ++version) {
    if (text == std::to_string(version)) return version;
  }
  refuse("it has format version {}, and this release reads up to {}; upgrade manyview", text,
         format_version);
}

// In version 1, Python kept its additions beside the settings, under a CRC-32 of their own.
void adopt_python_additions(const Json& metadata, Archive& archive) {
  const auto text = metadata.value("python", "{}");
  std::uint32_t crc = ~0U;  // by hand, since nothing else in the core needs zlib
  for (const unsigned char byte : text) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (0xEDB88320 * (crc & 1));
  }
  if (metadata.value("python_checksum", "") != fmt::format("{:08x}", ~crc)) {
    refuse("its checksum does not match, so it is damaged; copy it again, or train again");
  }
  archive.settings["metadata"] = text;
}

Archive decode_header(const Json& header, std::string_view data) {
  const Json& metadata = header.at("__metadata__");
  Archive archive;
  archive.version = decode_version(metadata.at("format_version").get<std::string>());
  std::size_t unclaimed = data.size();
  for (const auto& [name, entry] : header.items()) {
    if (name != "__metadata__") archive.tensors[name] = decode_tensor(entry, data, unclaimed);
  }
  const auto settings_text = metadata.at("settings").get<std::string>();
  if (unclaimed > 0 || metadata.at("format") != "manyview" ||
      metadata.at("checksum") != checksum(settings_text, archive.tensors)) {
    refuse("its checksum does not match, so it is damaged; copy it again, or train again");
  }
  const Json settings = Json::parse(settings_text);
  for (const auto& [name, value] : settings.items()) archive.settings[name] = decode_setting(value);
  if (metadata.contains("python") || metadata.contains("python_checksum")) {
    adopt_python_additions(metadata, archive);
  }
  return archive;
}

}  // namespace

std::string encode(const Archive& archive) {
  const std::string settings = encode_settings(archive);
  Json header = {{"__metadata__",
                  {{"format", "manyview"},
                   {"format_version", std::to_string(archive.version)},
                   {"settings", settings},
                   {"checksum", checksum(settings, archive.tensors)}}}};
  // Wide elements come first, so that each tensor is aligned for a reader that maps the file.
  std::vector<const decltype(archive.tensors)::value_type*> order;
  order.reserve(archive.tensors.size());
  for (const auto& entry : archive.tensors) order.push_back(&entry);
  std::ranges::stable_partition(order,
                                [](auto* entry) { return entry->second.element_size() > 2; });
  std::size_t data_size = 0;
  for (const auto* entry : order) {
    const auto& [name, tensor] = *entry;
    const std::size_t begin = data_size;
    data_size += tensor.bytes.size();
    header[name] = {{"dtype", type_name(tensor)},
                    {"shape", {tensor.rows, tensor.cols}},
                    {"data_offsets", {begin, data_size}}};
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');

  const std::uint64_t header_size = text.size();
  std::string bytes(reinterpret_cast<const char*>(&header_size), sizeof header_size);
  bytes.reserve(bytes.size() + text.size() + data_size);
  bytes += text;
  for (const auto* entry : order) bytes += entry->second.bytes;
  return bytes;
}

Archive decode(std::string_view bytes) {
  std::uint64_t header_size = 0;
  if (bytes.size() <= sizeof header_size || bytes[sizeof header_size] != '{') {
    refuse("it is not a model file; give one that manyview saved");
  }
  std::memcpy(&header_size, bytes.data(), sizeof header_size);
  bytes.remove_prefix(sizeof header_size);
  if (header_size > bytes.size()) refuse("it is cut short or damaged; copy it again");
  try {
    return decode_header(Json::parse(bytes.substr(0, header_size)), bytes.substr(header_size));
  } catch (const Json::exception&) {
    refuse("its header is damaged, or another program wrote it; give a file that manyview saved");
  }
}

}  // namespace manyview::store
