// .h5ad and .h5mu. The layout: https://anndata.readthedocs.io/en/stable/fileformat-prose.html
#include <algorithm>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/spelling.hpp"
#include "dataset/cells.hpp"
#include "io/formats/hdf5/data_frame.hpp"
#include "io/formats/hdf5/layouts.hpp"
#include "io/formats/hdf5/matrix.hpp"
#include "io/formats/named_matrix.hpp"

namespace manyview::io {
namespace {

using hdf5::DataFrame;
using hdf5::Node;
using Strings = std::vector<std::string>;

Strings children_of(const Node& parent, const std::string& name) {
  const std::optional<Node> group = parent.find(name);
  return group ? group->children() : Strings();
}

// An X of None is absent, or an array without a shape.
bool has_x(const Node& data) {
  const std::optional<Node> x = data.find("X");
  return x && x->attribute_text("encoding-type") != "null";
}

Matrix read_matrix(const Node& node, std::size_t cells, const Run& run) {
  hdf5::require_known_encoding(node);
  if (!node.is_group()) return hdf5::read_dense(node, run);
  const std::string type = node.attribute_text("encoding-type");
  const std::vector<double> shape = node.attribute_numbers("shape");
  if (type != "csr_matrix" && type != "csc_matrix") {
    refuse("{} is not a dense, CSR or CSC matrix, so it cannot be a view", node.where());
  }
  const auto is_length = [](double length) { return length >= 0 && length < 1e18; };
  if (shape.size() != 2 || !std::ranges::all_of(shape, is_length)) node.refuse_damaged();
  if (shape[0] != static_cast<double>(cells)) {
    refuse("{} claims {} rows for {} cells; save it again", node.where(), shape[0], cells);
  }
  return hdf5::read_sparse(
      node, cells, static_cast<std::size_t>(shape[1]),
      type == "csr_matrix" ? hdf5::Compressed::rows : hdf5::Compressed::columns, run);
}

/// Something of an AnnData or MuData object that can be a view.
struct Member {
  Node data;         // the object, which has the names of the cells
  std::string path;  // within it
  std::string var;   // the frame that names the columns, if any
  std::string name;  // short, and empty for the X of a whole file
  std::string modality{};

  /// "counts" and "layers/counts" both pick a layer, with "rna/" before them in a modality.
  [[nodiscard]] bool answers_to(const std::string& given) const {
    if (modality.empty()) return given == name || given == path;
    return given == name || given == modality + "/" + path;
  }
};

void add_entries(const Node& data, const std::string& modality, std::vector<Member>& entries) {
  const auto add = [&](const std::string& path, const char* var, const std::string& name) {
    const char* slash = modality.empty() || name.empty() ? "" : "/";
    entries.push_back({data, path, var, modality + slash + name, modality});
  };
  if (has_x(data)) add("X", "var", "");
  for (const std::string& name : children_of(data, "layers")) add("layers/" + name, "var", name);
  const Strings modalities = children_of(data, "mod");  // each has a mask of its cells in obsm
  for (const std::string& name : children_of(data, "obsm")) {
    if (std::ranges::count(modalities, name) == 0) add("obsm/" + name, "", name);
  }
  if (const auto raw = data.find("raw"); raw && raw->find("X")) add("raw/X", "raw/var", "raw");
  add("obs", "", "obs");
}

class AnnDataFile : public DataFile {
 public:
  AnnDataFile(const Node& root, const ReadContext& context) : root_(root), context_(context) {
    hdf5::require_known_encoding(root);
    if (const std::optional<Node> mod = root.find("mod")) {
      const Strings order = mod->attribute_texts("mod-order");
      modalities_ = mod->children();
      std::ranges::stable_sort(modalities_, {}, [&](const std::string& name) {
        return std::ranges::find(order, name) - order.begin();
      });
    }
    for (const std::string& name : modalities_) add_entries(root.at("mod/" + name), name, entries_);
    add_entries(root, "", entries_);
  }

  [[nodiscard]] std::vector<FileView> views(const Source& source,
                                            const OptionsOf& options_of) const override {
    std::vector<FileView> views;
    const std::vector<Member> entries = source.variable.empty() ? every_x() : pick(source.variable);
    if (entries.size() > 1 && root_.attribute_numbers("axis") == std::vector{1.0}) {
      refuse(
          "{0} is joined on axis 1, so its modalities hold different cells and are no views; "
          "concatenate them, or pick one as {0}:NAME",
          root_.where());
    }
    for (const Member& entry : entries) {
      std::string of = entry.name;
      std::ranges::replace(of, '/', '_');
      const std::string name = source.view_name(of, entries.size());
      views.push_back(read(entry, name, options_of(name)));
    }
    return views;
  }

  // In a MuData, "rna:type" and "rna/type" name a column of one modality, and so does "type" if
  // only one has it.
  [[nodiscard]] FileLabels labels(const Source& source, TableOptions options) const override {
    const std::string& given = source.variable;
    const DataFrame obs(root_.at("obs"));
    Strings choices = obs.columns();
    if (const auto at = find_name(given, choices)) return read_column(obs, choices[*at], options);
    std::vector<std::pair<DataFrame, std::string>> found;
    for (const std::string& modality : modalities_) {
      const DataFrame own(root_.at("mod/" + modality + "/obs"));
      Strings full;
      for (const std::string& column : own.columns())
        full.push_back(fmt::format("{}:{}", modality, column));
      const auto at =
          find_name(given, full) ? find_name(given, full) : find_name(given, own.columns());
      if (at) found.emplace_back(own, own.columns()[*at]);
      std::ranges::copy_if(full, std::back_inserter(choices),
                           [&](auto& one) { return std::ranges::count(obs.columns(), one) == 0; });
    }
    if (found.size() == 1) return read_column(found[0].first, found[0].second, options);
    const std::string& path = root_.where();
    if (choices.empty()) refuse("{} has no columns in obs; give a table of labels", path);
    refuse("{0}{1}; choose a column of obs as {0}:NAME, from {2}", path,
           given.empty()   ? " needs the name of a column"
           : found.empty() ? " has no column " + shown(given)
                           : " has several modalities with a column " + shown(given),
           quoted_list(choices, 40));
  }

 private:
  [[nodiscard]] std::string choices() const {
    Strings names;
    for (const Member& entry : entries_) names.push_back(entry.name.empty() ? "X" : entry.name);
    return quoted_list(names, 40);
  }

  [[nodiscard]] std::vector<Member> every_x() const {
    std::vector<Member> entries;
    std::ranges::copy_if(entries_, std::back_inserter(entries),
                         [](const Member& entry) { return entry.path == "X"; });
    if (entries.empty())
      refuse("{0} has no X; choose a view as {0}:NAME, from {1}", root_.where(), choices());
    for (const std::string& modality : modalities_) {
      if (std::ranges::count(entries, modality, &Member::name) > 0) continue;
      warn(context_.run, "{}: the modality {} has no X, and is left out", root_.where(),
           shown(modality));
    }
    return entries;
  }

  [[nodiscard]] std::vector<Member> pick(const std::string& variable) const {
    std::string slashed = variable;
    std::ranges::replace(slashed, ':', '/');
    std::vector<Member> entries;
    std::ranges::copy_if(entries_, std::back_inserter(entries), [&](const Member& entry) {
      return entry.answers_to(variable) || entry.answers_to(slashed);
    });
    if (entries.empty()) {
      refuse("{} has no matrix or table {}; it has {}", root_.where(), shown(variable), choices());
    }
    const auto exact = std::ranges::find(entries, variable, &Member::path);
    if (exact != entries.end() && exact->modality.empty()) return {*exact};
    if (entries.size() > 1) {
      refuse("{} has both {} and {}; name one in full", root_.where(), shown(entries[0].path),
             shown(entries[1].path));
    }
    return entries;
  }

  [[nodiscard]] FileView read(const Member& entry, const std::string& name,
                              TableOptions options) const {
    const DataFrame obs(entry.data.at("obs"));
    const Node node = entry.data.at(entry.path);
    if (entry.path == "obs" || node.attribute_text("encoding-type") == "dataframe") {
      expect_model_columns(options, name, context_.model);
      return {node.where(), {.name = name}, DataFrame(node).to_grid(options, context_.run)};
    }
    const std::string& where = entry.name.empty() ? root_.where() : node.where();
    NamedMatrix matrix{.where = where, .ids = obs.index()};
    matrix.values = read_matrix(node, matrix.ids.size(), context_.run);
    if (!entry.var.empty()) matrix.columns = DataFrame(entry.data.at(entry.var)).index();
    return to_view(std::move(matrix), name, options, context_.run);
  }

  static FileLabels read_column(const DataFrame& obs, const std::string& column,
                                const TableOptions& options) {
    FileLabels read{
        .where = obs.where(), .labels = obs.texts(column), .ids = obs.index(), .column = column};
    for (std::string& label : read.labels) {
      if (dataset::is_missing(label) || options.missing.contains(label)) label.clear();
    }
    return read;
  }

  Node root_;
  const ReadContext& context_;
  Strings modalities_;
  std::vector<Member> entries_;
};

}  // namespace

std::unique_ptr<DataFile> open_anndata(const Node& root, const ReadContext& context) {
  return std::make_unique<AnnDataFile>(root, context);
}

}  // namespace manyview::io
