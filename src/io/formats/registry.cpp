#include "io/formats/registry.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <string_view>

#include "base/messages.hpp"
#include "base/spelling.hpp"
#include "manyview/path.hpp"
#include "manyview/write.hpp"
#include "platform/system.hpp"

namespace manyview::io {

// Each is defined in the file of its format.
OpenFile open_folder, open_hdf5, open_mat, open_matrix_market, open_npy, open_npz, open_xlsx;

namespace {

using namespace std::string_view_literals;

/// A kind of file other than a table of text.
struct Format {
  std::string_view name;
  std::string_view extensions;  // each with a space after it
  std::string_view magic;       // bytes that mark it, if any
  std::string_view remedy;      // for a file that cannot be read, or not under its name
  OpenFile* open = nullptr;
  std::size_t magic_at = 0;
};

constexpr auto unpack = "unpack it, and name the files inside";
constexpr auto as_xlsx = "save it as .xlsx, or its sheet as CSV in UTF-8";
constexpr auto as_csv = "export its table as CSV in UTF-8";
constexpr auto from_r = "open it in R, and save its table with write.csv";
constexpr auto download = "download the data file itself";

// Where several have the same bytes, the first one names a file with another extension.
constexpr auto formats = std::to_array<Format>({
    {"a NumPy array", ".npy ", "\x93NUMPY", "end its name in .npy", open_npy},
    {"a MATLAB file", ".mat ", "MATLAB 5.0 MAT", "end its name in .mat", open_mat},
    {"a MATLAB file", "", "MATLAB 7.3 MAT", "end its name in .mat", open_mat},
    {"a Matrix Market file", ".mtx ", "%%MatrixMarket", "end its name in .mtx", open_matrix_market},
    {"an HDF5 file", ".h5ad .h5mu .h5 .hdf5 ", "\x89HDF", "end its name in .h5ad or .h5",
     open_hdf5},
    {"a MuData file", "", "MuData (format", "end its name in .h5mu", open_hdf5},
    {"an OpenDocument spreadsheet", ".ods ", "mimetypeapplication/vnd.oasis", as_xlsx, nullptr, 30},
    {"a zip archive", ".zip ", "PK\3\4",
     "unpack it, or end its name in .xlsx or .npz if it is a workbook or NumPy's"},
    {"a NumPy archive", ".npz ", "PK\3\4", "", open_npz},
    {"an Excel workbook", ".xlsx .xlsm ", "PK\3\4", "", open_xlsx},
    // By its bytes alone, since many tools give tab-separated text the extension .xls.
    {"an Excel spreadsheet in the old format .xls, or one with a password", "", "\xD0\xCF\x11\xE0",
     as_xlsx},
    {"a spreadsheet in a format other than .xlsx", ".xlsb .numbers ", "", as_xlsx},
    {"a Parquet file", ".parquet .pq ", "PAR1\x15",
     "convert it with pandas.read_parquet(path).to_csv('table.csv')"},
    {"a Feather (Arrow) file", ".feather .arrow ", "ARROW1\0"sv,
     "convert it with pandas.read_feather(path).to_csv('table.csv')"},
    {"an RDS file of R", ".rds ", "X\n\0\0\0"sv, from_r},
    {"an RData file of R", ".rdata .rda ", "RDX3\n", from_r},
    {"an RData file of R", "", "RDX2\n", from_r},
    {"a Seurat file", ".h5seurat ", "", "convert it to .h5ad with SeuratDisk::Convert"},
    {"a Loom file", ".loom ", "",
     "convert it with anndata.io.read_loom(path).write_h5ad('cells.h5ad')"},
    {"a BIOM table", ".biom ", "", "convert it with biom convert --to-tsv"},
    {"a QIIME artifact", ".qza ", "",
     "export it with qiime tools export, then biom convert --to-tsv"},
    {"a PLINK genotype file", "", "\x6C\x1B\x01", "convert it with plink --recode A"},
    {"a Python pickle", ".pkl .pickle .joblib ", "\x80\x04\x95",
     "load it in Python, and save its table with to_csv"},
    {"a Python pickle", "", "\x80\x05\x95", "load it in Python, and save its table with to_csv"},
    {"a manyview model, or another safetensors file", ".safetensors ", "\0\0\0{\""sv,
     "give a data file here, and the model where the command asks for one", nullptr, 5},
    {"an SQLite database", "", "SQLite format 3", as_csv},
    {"an SPSS file", ".sav ", "$FL2", as_csv},
    {"a Stata file", ".dta ", "<stata_dta>", as_csv},
    {"a SAS file", ".sas7bdat .xpt ", "HEADER RECORD*", as_csv},
    {"a flow cytometry (FCS) file", ".fcs ", "", as_csv},
    {"a JSON file", ".json ", "", as_csv},
    {"a PDF document", ".pdf ", "%PDF-", as_csv},
    {"a PNG image", ".png ", "\x89PNG", "give a table with a row of numbers for each image"},
    {"a JPEG image", "", "\xFF\xD8\xFF", "give a table with a row of numbers for each image"},
    {"Octave's text format", "", "# Created by Octave", "save it with -v7"},
    {"a tar archive", ".tar .tgz ", "ustar", unpack, nullptr, 257},
    {"a bzip2 archive", ".bz2 ", "1AY&SY", unpack, nullptr, 4},
    {"an xz archive", ".xz ", "\xFD\x37zXZ", unpack},
    {"a Zstandard archive", ".zst ", "\x28\xB5\x2F\xFD", unpack},
    {"a 7-Zip archive", ".7z ", "7z\xBC\xAF", unpack},
    {"a web page", "", "<!DOCTYPE html", download},
    {"a Git LFS pointer", "", "version https://git-lfs", download},
});

/// The first bytes, unpacked if they are gzipped. None of a pipe, which can be read only once.
std::string read_start(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(to_path(path), ignored)) return {};
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(
      gzdopen(platform::open_to_read(to_path(path)), "rb"), gzclose);
  std::string start(512, '\0');
  start.resize(std::max(gzread(file.get(), start.data(), start.size()), 0));
  return start;
}

// Text in UTF-16 has zeros too, and the reader of tables names it.
bool is_binary(std::string_view start) {
  return start.find('\0') != start.npos && start.find_first_of("\1\2\3\4\5\6\7") != start.npos &&
         !start.starts_with("\xFF\xFE") && !start.starts_with("\xFE\xFF");
}

auto format_named(const std::string& extension) {
  return std::ranges::find_if(formats, [&](const Format& format) {
    return !extension.empty() && format.extensions.find(extension + " ") != format.extensions.npos;
  });
}

[[noreturn]] void refuse_as(const Format& format, const std::string& path) {
  refuse("{} is {}; {}", path, format.name, format.remedy);
}

}  // namespace

void require_extension(const std::string& path, std::string_view own) {
  const std::string extension = path_text(to_path(lower_case(path)).extension());
  const auto named = format_named(extension);
  if (extension == own || (named == formats.end() && extension != ".gz")) return;
  refuse("{} would not be {}, as its name says; end the name in {}", path,
         named == formats.end() ? "gzipped" : named->name, own);
}

OpenFile* reader_of(const std::string& path) {
  if (std::error_code ignored; std::filesystem::is_directory(to_path(path), ignored))
    return open_folder;
  const std::filesystem::path name = to_path(lower_case(path));
  const bool gzipped = name.extension() == ".gz";
  const std::string extension = path_text((gzipped ? name.stem() : name).extension());
  const std::string start = read_start(path);
  const auto has_magic = [&](const Format& format) {
    return !format.magic.empty() && start.size() > format.magic_at &&
           start.compare(format.magic_at, format.magic.size(), format.magic) == 0;
  };
  const auto named = format_named(extension);
  const auto marked = std::ranges::find_if(formats, has_magic);

  if (named == formats.end()) {
    if (marked != formats.end()) refuse_as(*marked, path);
    if (!is_binary(start)) return open_delimited;
    refuse("{} is a binary file of a kind that cannot be read; {}, or as .npy, .h5ad or .xlsx",
           path, as_csv);
  }
  if (named->open == nullptr) refuse_as(*named, path);
  if (marked != formats.end() && marked->open != named->open && !has_magic(*named))
    refuse_as(*marked, path);
  if (gzipped && named->open != open_matrix_market) {
    refuse("{} is a gzipped {} file; unpack it with gunzip", path, extension);
  }
  return named->open;
}

}  // namespace manyview::io
