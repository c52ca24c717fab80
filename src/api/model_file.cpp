#include "manyview/model_file.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "api/metadata.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"
#include "manyview/output.hpp"
#include "classify/model.hpp"
#include "cluster/model.hpp"
#include "cmib/model.hpp"
#include "outcomes/model.hpp"
#include "store/migration.hpp"
#include "store/safetensors.hpp"

namespace manyview {
namespace {

// In the order of `AnyModel`'s alternatives.
enum class Kind { classifier, embedder, clusterer, regressor, survival };
constexpr std::array kind_names = {"classifier", "embedder", "clusterer", "regressor", "survival"};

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

// `path` is empty for a model that came as bytes.
template <class Wanted>
Wanted expect_kind(const AnyModel& model, const std::filesystem::path& path, Kind wanted) {
  if (const auto* found = std::get_if<Wanted>(&model)) return *found;
  refuse_kind(model, path,
              fmt::format("the kind '{}'", kind_names[static_cast<std::size_t>(wanted)]));
}

Model narrowed(const AnyModel& model, const std::filesystem::path& path) {
  const auto convert = [&]<class Held>(const Held& held) -> Model {
    if constexpr (std::is_convertible_v<Held, Model>) return held;
    refuse_kind(model, path, "a classifier, an embedder or a clusterer");
  };
  return std::visit(convert, model);
}

void write_whole(const std::string& bytes, const std::filesystem::path& path) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace

/// Takes each kind of model to and from an archive.
class ModelFile {
 public:
  static std::string encode(const AnyModel& model) {
    store::Archive archive;
    const store::Writer out(archive);
    out.set("kind", kind_names[model.index()]);
    std::visit([&](const auto& kind) { save(*kind.model_, out); }, model);
    if (const std::string text = metadata(model); !text.empty()) out.set("metadata", text);
    return store::encode(archive);
  }

  static AnyModel widened(const OutcomeModel& model) {
    if (std::holds_alternative<outcomes::Baseline>(model.model_->scale))
      return SurvivalModel(model.model_);
    return Regressor(model.model_);
  }

  static AnyModel decode(std::string_view bytes) {
    store::Archive archive = store::decode(bytes);
    store::migrate(archive);
    const store::Reader in(archive);
    const std::string metadata = in.has("metadata") ? in.text("metadata") : "";
    const auto kind = in.choice<Kind>("kind", kind_names);
    if (kind == Kind::classifier) return wrap<Classifier>(classify::Model::load(in), metadata);
    if (kind == Kind::embedder) return wrap<Embedder>(cmib::Model::load(in), metadata);
    if (kind == Kind::regressor) return wrap<Regressor>(outcomes::Model::load(in, false), metadata);
    if (kind == Kind::survival)
      return wrap<SurvivalModel>(outcomes::Model::load(in, true), metadata);
    return wrap<Clusterer>(cluster::Model::load(in), metadata);
  }

  static std::string metadata(const AnyModel& model) {
    return std::visit([](const auto& kind) { return kind.model_->metadata; }, model);
  }

  template <class Public>
  static AnyModel with_metadata(const Public& kind, const std::string& metadata) {
    return wrap<Public>(*kind.model_, metadata);
  }

 private:
  template <class Public, class Held>
  static Public wrap(Held held, const std::string& metadata) {
    held.metadata = metadata;
    return Public(std::make_shared<const Held>(std::move(held)));
  }
};

void refuse_kind(const AnyModel& model, const std::filesystem::path& path,
                 std::string_view needed) {
  refuse("the model {}{}is of the kind '{}', and this needs {}; give another file", path.string(),
         path.empty() ? "" : " ", kind_names[model.index()], needed);
}

std::string metadata_of(const AnyModel& model) { return ModelFile::metadata(model); }

AnyModel with_metadata(const AnyModel& model, const std::string& metadata) {
  if (metadata == metadata_of(model)) return model;
  return std::visit([&](const auto& kind) { return ModelFile::with_metadata(kind, metadata); },
                    model);
}

std::string any_to_bytes(const AnyModel& model) { return ModelFile::encode(model); }

std::string to_bytes(const Model& model) {
  return std::visit([](const auto& kind) { return any_to_bytes(kind); }, model);
}

std::string to_bytes(const OutcomeModel& model) { return any_to_bytes(ModelFile::widened(model)); }

AnyModel any_from_bytes(std::string_view bytes) {
  try {
    return ModelFile::decode(bytes);
  } catch (const InputError& error) {
    refuse("cannot open the model: {}", error.what());
  }
}

Model from_bytes(std::string_view bytes) { return narrowed(any_from_bytes(bytes), {}); }

Regressor regressor_from_bytes(std::string_view bytes) {
  return expect_kind<Regressor>(any_from_bytes(bytes), {}, Kind::regressor);
}

SurvivalModel survival_model_from_bytes(std::string_view bytes) {
  return expect_kind<SurvivalModel>(any_from_bytes(bytes), {}, Kind::survival);
}

void save(const Model& model, const std::filesystem::path& path) {
  write_whole(to_bytes(model), path);
}

void save(const OutcomeModel& model, const std::filesystem::path& path) {
  write_whole(to_bytes(model), path);
}

AnyModel load_any(const std::filesystem::path& path) {
  try {
    return ModelFile::decode(read_whole(path));
  } catch (const InputError& error) {
    refuse("cannot open the model {}: {}", path.string(), error.what());
  }
}

Model load(const std::filesystem::path& path) { return narrowed(load_any(path), path); }

Classifier load_classifier(const std::filesystem::path& path) {
  return expect_kind<Classifier>(load_any(path), path, Kind::classifier);
}

Clusterer load_clusterer(const std::filesystem::path& path) {
  return expect_kind<Clusterer>(load_any(path), path, Kind::clusterer);
}

Regressor load_regressor(const std::filesystem::path& path) {
  return expect_kind<Regressor>(load_any(path), path, Kind::regressor);
}

SurvivalModel load_survival_model(const std::filesystem::path& path) {
  return expect_kind<SurvivalModel>(load_any(path), path, Kind::survival);
}

Embedder load_embedder(const std::filesystem::path& path) {
  const AnyModel model = load_any(path);
  if (const auto* clusterer = std::get_if<Clusterer>(&model)) return clusterer->embedder();
  return expect_kind<Embedder>(model, path, Kind::embedder);
}

}  // namespace manyview
