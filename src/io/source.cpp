#include "io/source.hpp"

#include <filesystem>

#include "base/messages.hpp"
#include "io/cells.hpp"
#include "io/table_options.hpp"

namespace manyview::io {
namespace {

namespace fs = std::filesystem;

bool exists(const std::string& path) {
  std::error_code ignored;
  return path == "-" || fs::exists(path, ignored);
}

/// Reads `text` as `path` or `path:variable`, if either is there.
bool find_file(const std::string& text, Source& source) {
  const std::size_t colon = exists(text) ? text.npos : text.rfind(':');
  source.path = text.substr(0, colon);
  source.variable = colon == text.npos ? "" : text.substr(colon + 1);
  return exists(source.path);
}

fs::path without_gz(const fs::path& path) {
  return lower_case(path.extension().string()) == ".gz" ? path.stem() : path.filename();
}

Format format_of(const std::string& path) {
  const std::string extension = lower_case(without_gz(path).extension().string());
  if (extension == ".mtx") return Format::matrix_market;
  const Format format = extension == ".npy"   ? Format::npy
                        : extension == ".npz" ? Format::npz
                        : extension == ".mat" ? Format::mat
                                              : Format::table;
  if (format != Format::table && without_gz(path) != fs::path(path).filename()) {
    refuse("{} is a gzipped {} file; unpack it with gunzip", path, extension);
  }
  if (Names{".xlsx", ".xls", ".xlsm", ".ods", ".numbers"}.contains(extension)) {
    refuse("{} is a spreadsheet; save its sheet as CSV in UTF-8", path);
  }
  if (Names{".zip", ".tar", ".bz2", ".xz", ".zst"}.contains(extension)) {
    refuse("{} is an archive; unpack it, and name the files inside", path);
  }
  if (Names{".parquet", ".feather", ".h5", ".h5ad", ".rds", ".rdata", ".pkl", ".json",
            ".safetensors"}
          .contains(extension)) {
    refuse("{}: data cannot be read from a {} file; give CSV, TSV, .npy, .npz, .mat or .mtx", path,
           extension);
  }
  return format;
}

}  // namespace

std::string Source::stem() const {
  return path == "-" ? "stdin" : without_gz(path).stem().string();
}

Source parse_source(const std::string& argument) {
  Source source;
  // A path may itself hold '=' or ':', so what is on the disk decides.
  if (!find_file(argument, source)) {
    const std::size_t equals = argument.find('=');
    const bool named = equals != argument.npos && equals < argument.find('/');
    if (named) source.name = argument.substr(0, equals);
    if (!named || !find_file(argument.substr(equals + 1), source)) {
      refuse("cannot read {}: there is no such file; check the path", source.path);
    }
  }
  if (std::error_code ignored; fs::is_directory(source.path, ignored)) {
    refuse("{0} is a folder; name the files inside it, such as {1}", source.path,
           (fs::path(source.path) / "*.csv").string());
  }
  source.format = format_of(source.path);
  return source;
}

}  // namespace manyview::io
