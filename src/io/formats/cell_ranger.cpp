// Cell Ranger's feature-barcode matrix, as an HDF5 file or as a folder. Both hold features in rows.
#include <algorithm>
#include <array>
#include <filesystem>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/rows.hpp"
#include "base/spelling.hpp"
#include "dataset/columns.hpp"
#include "io/formats/hdf5/layouts.hpp"
#include "io/formats/hdf5/matrix.hpp"
#include "io/formats/matrix_market.hpp"
#include "io/formats/named_matrix.hpp"
#include "io/text/records.hpp"
#include "manyview/path.hpp"

namespace manyview::io {
namespace {

namespace fs = std::filesystem;
using hdf5::Node;
using Strings = std::vector<std::string>;

constexpr const char* only_type_before_v3 = "Gene Expression";

/// The counts of each cell, and the type of each feature.
struct Counts {
  NamedMatrix matrix;
  Strings types;
};

class CellRangerFile : public DataFile {
 public:
  CellRangerFile(std::string path, std::vector<Counts> parts, const Run& run)
      : path_(std::move(path)), run_(run), parts_(std::move(parts)) {
    for (const Counts& part : parts_) {
      for (const std::string& type : part.types) {
        if (std::ranges::count(types_, type) == 0) types_.push_back(type);
        if (types_.size() > limits::views) {
          refuse("{} has more than {} types of feature; check its list of features", path_,
                 limits::views);
        }
      }
    }
  }

  [[nodiscard]] std::vector<FileView> views(const Source& source,
                                            const OptionsOf& options_of) const override {
    Strings types = types_;
    if (!source.variable.empty()) {
      const auto at = find_name(source.variable, types_);
      types = at ? Strings{types_[*at]} : Strings();
    }
    if (types.empty()) {
      refuse("{} has no features of the type {}; it has {}", path_, shown(source.variable),
             quoted_list(types_));
    }
    std::vector<FileView> views;
    for (const std::string& type : types) {
      for (const Counts& part : parts_) {
        Rows columns;
        for (std::size_t c = 0; c < part.types.size(); ++c) {
          if (part.types[c] == type) columns.push_back(c);
        }
        if (columns.empty()) continue;
        NamedMatrix matrix{types_.size() > 1 ? fmt::format("{}:{}", path_, type) : path_,
                           dataset::select_columns(part.matrix.values, columns), part.matrix.ids,
                           items_at<std::string>(part.matrix.columns, columns)};
        const std::string name = source.view_name(type, types.size());
        views.push_back(to_view(std::move(matrix), name, options_of(name), run_));
      }
    }
    return views;
  }

  [[nodiscard]] FileLabels labels(const Source& /*source*/,
                                  TableOptions /*options*/) const override {
    refuse("{} holds counts, and no labels; give a table of barcodes and their labels", path_);
  }

 private:
  std::string path_;
  const Run& run_;
  std::vector<Counts> parts_;
  Strings types_;
};

// Version 3 has one group with a group of features. Before it, each genome had its own.
Counts read_group(const Node& group, const std::string& type, const Run& run) {
  const std::optional<Node> features = group.find("features");
  Counts counts{{.ids = group.at("barcodes").texts(),
                 .columns = (features ? features->at("name") : group.at("gene_names")).texts()},
                {}};
  const std::size_t cells = counts.matrix.ids.size();
  const std::size_t width = counts.matrix.columns.size();
  const std::optional<Node> types = features ? features->find("feature_type") : std::nullopt;
  counts.types = types ? types->texts() : Strings(width, type);
  if (group.at("shape").numbers<std::size_t>() != std::vector{width, cells} ||
      counts.types.size() != width) {
    refuse("{} has {} features and {} barcodes, which do not fit its shape; save it again",
           group.where(), width, cells);
  }
  counts.matrix.values = hdf5::read_sparse(group, cells, width, hdf5::Compressed::rows, run);
  return counts;
}

/// The first three cells of each line, of which the later ones may be empty.
std::array<Strings, 3> read_list(const std::string& path, const Run& run) {
  std::array<Strings, 3> columns;
  TextFile file(path, run);
  for (Record record; read_record(file, '\t', record);) {
    if (record.used() == 0) continue;
    record.cells.resize(columns.size());
    if (!std::ranges::all_of(record.cells, is_utf8)) {
      refuse("{} line {} is not UTF-8 text; save it so", path, record.line);
    }
    for (std::size_t c = 0; c < columns.size(); ++c) columns[c].emplace_back(record.cells[c]);
  }
  return columns;
}

/// What stands before "matrix.mtx" in the paths of a folder: GEO adds the name of the sample.
Names find_prefixes(const fs::path& folder) {
  Names prefixes;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const std::string path = path_text(entry.path());
    if (path_text(entry.path().filename()).starts_with('.')) continue;  // as macOS leaves them
    for (const std::string_view end : {"matrix.mtx", "matrix.mtx.gz"}) {
      if (path.ends_with(end)) prefixes.insert(path.substr(0, path.size() - end.size()));
    }
  }
  return prefixes;
}

std::string find_file(const std::string& prefix, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    for (const char* packing : {".gz", ""}) {
      std::error_code ignored;
      if (std::string path = prefix + name + packing; fs::exists(to_path(path), ignored))
        return path;
    }
  }
  refuse("{0}matrix.mtx lacks {0}{1}.gz; copy the whole folder", prefix, *names.begin());
}

[[noreturn]] void refuse_folder(const fs::path& folder) {
  std::error_code ignored;
  for (const char* name : {".zgroup", "zarr.json"}) {
    if (!fs::exists(folder / name, ignored)) continue;
    refuse("{} is a Zarr store; convert it with anndata.read_zarr(path).write_h5ad('cells.h5ad')",
           path_text(folder));
  }
  Strings inside;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (!find_prefixes(entry).empty()) inside.push_back(path_text(entry.path()));
  }
  refuse("{} is a folder without Cell Ranger's matrix.mtx; name what is inside it, such as {}",
         path_text(folder),
         inside.empty() ? path_text(folder / "*.csv") : std::ranges::min(inside));
}

Counts read_folder(const std::string& prefix, const Run& run) {
  const std::string barcodes = find_file(prefix, {"barcodes.tsv"});
  const std::string features = find_file(prefix, {"features.tsv", "genes.tsv", "peaks.bed"});
  auto [ids, names, types] = read_list(features, run);
  const bool are_peaks = features.starts_with(prefix + "peaks");
  for (std::size_t f = 0; f < ids.size(); ++f) {
    if (are_peaks) names[f] = fmt::format("{}:{}-{}", ids[f], names[f], types[f]);
    if (names[f].empty()) names[f] = ids[f];
    if (are_peaks || types[f].empty()) types[f] = are_peaks ? "Peaks" : only_type_before_v3;
  }
  NamedMatrix matrix{.ids = std::move(read_list(barcodes, run)[0]), .columns = std::move(names)};
  const Array array = read_matrix_market(find_file(prefix, {"matrix.mtx"}), run);
  if (array.rows != matrix.columns.size() || array.cols != matrix.ids.size()) {
    refuse(
        "{} has {} rows and {} columns, but {} lists {} features and {} lists {} barcodes; "
        "take all three from one run, without header lines",
        array.where, array.rows, array.cols, features, matrix.columns.size(), barcodes,
        matrix.ids.size());
  }
  matrix.values = to_matrix(array.transposed(), run);
  return {std::move(matrix), std::move(types)};
}

}  // namespace

std::unique_ptr<DataFile> open_cell_ranger(const Node& root, const ReadContext& context) {
  Strings groups = root.children();
  std::erase_if(groups, [&](const std::string& name) { return !root.at(name).find("barcodes"); });
  if (groups.empty()) return nullptr;
  std::vector<Counts> parts;
  for (const std::string& name : groups) {
    parts.push_back(
        read_group(root.at(name), groups.size() > 1 ? name : only_type_before_v3, context.run));
  }
  return std::make_unique<CellRangerFile>(root.where(), std::move(parts), context.run);
}

std::unique_ptr<DataFile> open_folder(const std::string& path, const ReadContext& context) {
  const Names prefixes = find_prefixes(to_path(path));
  if (prefixes.empty()) refuse_folder(to_path(path));
  if (prefixes.size() > 1) {
    refuse("{} holds the matrices of {} runs of Cell Ranger; give each run a folder of its own",
           path, prefixes.size());
  }
  const Run& run = context.run;
  return std::make_unique<CellRangerFile>(path, std::vector{read_folder(*prefixes.begin(), run)},
                                          run);
}

}  // namespace manyview::io
