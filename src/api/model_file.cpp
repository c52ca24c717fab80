#include "manyview/model_file.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "api/internals.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/output_file.hpp"
#include "classify/model.hpp"
#include "cluster/model.hpp"
#include "embed/model.hpp"
#include "store/safetensors.hpp"

namespace manyview {
namespace {

// In the order of `Model`'s alternatives.
enum class Kind { classifier, embedder, clusterer };
constexpr std::array kind_names = {"classifier", "embedder", "clusterer"};

Model decode_model(std::string_view bytes) {
  const store::Archive archive = store::decode(bytes);
  const store::Reader in(archive);
  const auto kind = in.choice<Kind>("kind", kind_names);
  if (kind == Kind::classifier) return Internals::wrap<Classifier>(classify::Model::load(in));
  auto embedder = Internals::wrap<Embedder>(embed::Model::load(in));
  if (kind == Kind::embedder) return embedder;
  return Internals::wrap<Clusterer>(cluster::Model::load(in, embedder));
}

std::string read_whole(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) refuse("{}; check the path", error.message());
  require_memory(3.0 * static_cast<double>(size), "it");
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary)
           .read(bytes.data(), static_cast<std::streamsize>(size))) {
    refuse("{}; check its permissions", std::generic_category().message(errno));
  }
  return bytes;
}

template <class Wanted>
Wanted expect_kind(const Model& model, const std::filesystem::path& path, Kind wanted) {
  if (const auto* found = std::get_if<Wanted>(&model)) return *found;
  const char* name = kind_names[static_cast<std::size_t>(wanted)];
  refuse("the model {} is of the kind '{}', and this needs the kind '{}'; give another file",
         path.string(), kind_names[model.index()], name);
}

}  // namespace

std::string to_bytes(const Model& model) {
  store::Archive archive;
  const store::Writer out(archive);
  out.set("kind", kind_names[model.index()]);
  std::visit([&](const auto& held) { save(Internals::model(held), out); }, model);
  if (const auto* clusterer = std::get_if<Clusterer>(&model)) {
    save(Internals::model(clusterer->embedder()), out);
  }
  return store::encode(archive);
}

Model from_bytes(std::string_view bytes) {
  try {
    return decode_model(bytes);
  } catch (const InputError& error) {
    refuse("cannot open the model: {}", error.what());
  }
}

void save(const Model& model, const std::filesystem::path& path) {
  OutputFile file(path);
  file.write(to_bytes(model));
  file.commit();
}

Model load(const std::filesystem::path& path) {
  try {
    return decode_model(read_whole(path));
  } catch (const InputError& error) {
    refuse("cannot open the model {}: {}", path.string(), error.what());
  }
}

Classifier load_classifier(const std::filesystem::path& path) {
  return expect_kind<Classifier>(load(path), path, Kind::classifier);
}

Clusterer load_clusterer(const std::filesystem::path& path) {
  return expect_kind<Clusterer>(load(path), path, Kind::clusterer);
}

Embedder load_embedder(const std::filesystem::path& path) {
  const Model model = load(path);
  if (const auto* clusterer = std::get_if<Clusterer>(&model)) return clusterer->embedder();
  return expect_kind<Embedder>(model, path, Kind::embedder);
}

}  // namespace manyview
