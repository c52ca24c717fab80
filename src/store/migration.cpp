#include "store/migration.hpp"

#include <algorithm>
#include <string_view>

namespace manyview::store {
namespace {

// The prefixes of the parts, such as "expert.0.member.1.", that have a setting `name` of type T.
template <class T>
std::vector<std::string> parts_with(const Archive& archive, std::string_view name) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : archive.settings) {
    if (std::holds_alternative<T>(value) && key.ends_with(std::string(".").append(name))) {
      parts.push_back(key.substr(0, key.size() - name.size()));
    }
  }
  return parts;
}

template <class Entries>
void rename_prefix(Entries& entries, const std::string& from, const std::string& to) {
  for (auto at = entries.lower_bound(from); at != entries.end() && at->first.starts_with(from);) {
    auto entry = entries.extract(at++);
    entry.key().replace(0, from.size(), to);
    entries.insert(std::move(entry));
  }
}

// Version 1 had its constants in the code, and lists of columns in the header.
void from_version_1(Archive& archive) {
  auto& settings = archive.settings;
  rename_prefix(settings, "watch", "drift");
  rename_prefix(archive.tensors, "watch", "drift");
  for (const std::string& scaler : parts_with<std::string>(archive, "scale")) {
    settings[scaler + "z_limit"] = 10.0;
    if (!scaler.starts_with("drift.")) continue;
    settings[scaler + "class"] = std::int64_t{0};
    settings[scaler + "enough_cells"] = 0.0;
    settings[scaler + "size_prior"] = 4.0;
    settings[scaler + "usual_saturation"] = 0.3;
    settings[scaler + "least_flat_columns"] = std::int64_t{3};
    settings[scaler + "gap_sweeps"] = std::int64_t{4};
  }
  for (const std::string& scaler : parts_with<Integers>(archive, "picks")) {
    const Integers pairs = std::get<Integers>(settings.extract(scaler + "picks").mapped());
    archive.tensors[scaler + "encoding"] =
        Tensor::of(std::vector<std::int32_t>(pairs.begin(), pairs.end()));
  }
  for (const std::string& network : parts_with<std::int64_t>(archive, "layer")) {
    if (network.starts_with("expert.")) settings[network + "kind"] = "network";
  }
  for (const std::string& expert : parts_with<double>(archive, "evidence_cap")) {
    if (expert.starts_with("expert.")) settings[expert + "sharpness"] = 1.0;
  }
  const bool cross_fitted = !settings.try_emplace("drift", std::int64_t{0}).second;
  settings["has_safeguards"] = std::int64_t{cross_fitted};
  settings["ignored_views"] = Integers();
  settings["outvoter.pair"] = std::int64_t{0};
  settings["class_set"] = std::int64_t{0};
  settings["least_whole_share"] = 0.0;
  settings["score_evidence"] = 0.0;
  const bool balanced = cross_fitted && settings["options.class_weight"] == Setting("balanced");
  settings["summary.accuracy_name"] = balanced ? "balanced accuracy" : "accuracy";
  settings["least_trust"] = 0.05;
  settings["compensation"] = 0.5;
  settings["opinion_floor"] = 0.02;
  settings["distrusted_sharpness"] = 0.1;
}

// Versions 1 and 2 could give a column several quantile bins. Each bin is the same as an input of
// its own, which reads that column through one ramp.
void flatten_bins(Archive& archive, const std::string& scaler) {
  const Reader in(archive, scaler);
  const Buffer starts = in.tensor("ramp_starts");
  std::vector<std::int32_t> once = in.integers("encoding"), repeated;
  if (once.empty()) {  // the view's columns as they are
    for (std::size_t column = 0; column < starts.cols(); ++column)
      once.insert(once.end(), {static_cast<std::int32_t>(column), 0});
  }
  in.require(once.size() == 2 * starts.cols(), "encoding");
  for (std::size_t bin = 0; bin < starts.rows(); ++bin)
    repeated.insert(repeated.end(), once.begin(), once.end());
  const Writer out(archive, scaler);
  out.integers("encoding", repeated);
  for (const char* name : {"ramp_starts", "ramp_gains"}) out.floats(name, in.floats(name));
}

// Versions 1 to 3 kept single samples, which their answers depend on and so cannot be taken out.
void from_version_3(Archive& archive) {
  const Reader in(archive);
  const Writer out(archive);
  out.count("holds_samples", 1);
  if (in.has("outcome.slope")) out.count("outcome.substeps", 1);
  if (archive.tensors.contains("centres")) out.count("clusters", in.tensor("centres").rows());
  if (in.has("exemplars.neighbours")) {
    const std::vector<std::int32_t> clusters = in.integers("exemplars.clusters");
    in.require(!clusters.empty(), "exemplars.clusters");
    out.count("clusters", static_cast<std::size_t>(std::ranges::max(clusters)) + 1);
    out.integers("exemplars.sizes", std::vector<std::int32_t>(clusters.size(), 1));
  }
}

// Versions 1 to 4 took every cell as it came, and gave an answer at any level and any time.
void from_version_4(Archive& archive) {
  const Reader in(archive);
  const Writer out(archive);
  if (!in.has("expert")) return;
  out.count("intake", 0);
  for (const std::string& detector : parts_with<double>(archive, "size_prior"))
    out.count(detector + "allows_for_gaps", 0);
  if (in.has("least_whole_share")) out.count("has_set_prior", 0);
  if (in.has("outcome.centre")) out.count("outcome.adds_variances", 0);
  if (in.has("outcome.slope") || in.has("outcome.centre")) out.count("outcome.always_answers", 1);
}

}  // namespace

void migrate(Archive& archive) {
  if (archive.version < 2) from_version_1(archive);
  // In any version, since a model keeps its bins when it is saved again.
  for (const std::string& scaler : parts_with<std::string>(archive, "scale")) {
    if (archive.settings[scaler + "scale"] == Setting("bins")) flatten_bins(archive, scaler);
  }
  // Version 3 only adds a shorter way to store a layer.
  if (archive.version < 4) from_version_3(archive);
  if (archive.version < 5) from_version_4(archive);
  archive.version = format_version;
}

}  // namespace manyview::store
