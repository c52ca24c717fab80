#include "store/safetensors.hpp"

#include <xxhash.h>

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/messages.hpp"

namespace manyview::store {
namespace {

using Json = nlohmann::json;

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

// Covers names, shapes and values in name order, so another writer's layout does not matter.
std::string checksum(std::string_view settings, const std::map<std::string, Tensor>& tensors) {
  XXH64_hash_t hash = XXH3_64bits(settings.data(), settings.size());
  for (const auto& [name, tensor] : tensors) {
    const std::string label = fmt::format("{} {} {}", name, tensor.rows, tensor.cols);
    hash = XXH3_64bits_withSeed(label.data(), label.size(), hash);
    hash = XXH3_64bits_withSeed(tensor.values.data(), tensor.values.size() * sizeof(float), hash);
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
  Tensor tensor{size("shape", 0), size("shape", 1), {}};
  const std::size_t begin = size("data_offsets", 0);
  const std::size_t end = size("data_offsets", 1);
  if (begin > end || end > data.size() || end - begin > unclaimed) {
    refuse("it is cut short or damaged; copy it again, or train again");
  }
  unclaimed -= end - begin;
  if (entry.at("dtype") != "F32" || tensor.rows > INT32_MAX || tensor.cols > INT32_MAX ||
      tensor.rows * tensor.cols * sizeof(float) != end - begin) {
    refuse("a tensor's shape does not fit its data, so it is damaged; copy it again");
  }
  tensor.values.resize(tensor.rows * tensor.cols);
  if (end > begin) std::memcpy(tensor.values.data(), data.data() + begin, end - begin);
  return tensor;
}

Archive decode_header(const Json& header, std::string_view data) {
  const Json& metadata = header.at("__metadata__");
  const auto version = metadata.at("format_version").get<std::string>();
  if (version != std::to_string(format_version)) {
    refuse("it has format version {}, and this release reads up to {}; upgrade manyview", version,
           format_version);
  }
  Archive archive;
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
  return archive;
}

}  // namespace

std::string encode(const Archive& archive) {
  const std::string settings = encode_settings(archive);
  Json header = {{"__metadata__",
                  {{"format", "manyview"},
                   {"format_version", std::to_string(format_version)},
                   {"settings", settings},
                   {"checksum", checksum(settings, archive.tensors)}}}};
  std::size_t data_size = 0;
  for (const auto& [name, tensor] : archive.tensors) {
    const std::size_t begin = data_size;
    data_size += tensor.values.size() * sizeof(float);
    header[name] = {{"dtype", "F32"},
                    {"shape", {tensor.rows, tensor.cols}},
                    {"data_offsets", {begin, data_size}}};
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');

  const std::uint64_t header_size = text.size();
  std::string bytes(reinterpret_cast<const char*>(&header_size), sizeof header_size);
  bytes.reserve(bytes.size() + text.size() + data_size);
  bytes += text;
  for (const auto& [name, tensor] : archive.tensors) {
    if (tensor.values.empty()) continue;
    bytes.append(reinterpret_cast<const char*>(tensor.values.data()),
                 tensor.values.size() * sizeof(float));
  }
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
