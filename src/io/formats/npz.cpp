#include <algorithm>

#include "base/messages.hpp"
#include "base/spelling.hpp"
#include "io/formats/bundle.hpp"
#include "io/formats/npy.hpp"
#include "io/formats/zip_file.hpp"

namespace manyview::io {
namespace {

const Array* find_array(const std::vector<Array>& arrays, std::string_view name) {
  const auto found = std::ranges::find(arrays, name, &Array::name);
  return found == arrays.end() ? nullptr : &*found;
}

/// From the arrays that scipy.sparse.save_npz writes.
Array scipy_matrix(const std::vector<Array>& arrays, const std::string& path) {
  const auto require = [&](bool holds, std::string_view name) {
    if (holds) return;
    refuse("{} is a sparse matrix whose '{}' is absent or wrong; save it again", path, name);
  };
  const auto numbers = [&](std::string_view name, std::size_t count) {
    const Array* part = find_array(arrays, name);
    require(part != nullptr && !part->element.is_text() && part->rows == count && part->cols == 1,
            name);
    return *part;
  };
  const std::string format = to_labels(*find_array(arrays, "format")).at(0);
  if (format != "csr" && format != "csc" && format != "coo") {
    refuse("{} is a sparse matrix in the format {}; save it after tocsr()", path, shown(format));
  }
  const Array shape = numbers("shape", 2);
  const std::size_t count = find_array(arrays, "data")->rows;
  const Array data = numbers("data", count);
  SparseBuilder builder(path, shape.number(0), shape.number(1));
  if (format == "coo") {
    const Array rows = numbers("row", count);
    const Array columns = numbers("col", count);
    for (std::size_t i = 0; i < count; ++i) {
      builder.add(rows.number(i), columns.number(i), data.number(i));
    }
    return std::move(builder).finish();
  }
  const bool by_row = format == "csr";
  const auto lines = static_cast<std::size_t>(shape.number(by_row ? 0 : 1));
  const Array starts = numbers("indptr", lines + 1);
  const Array indices = numbers("indices", count);
  std::size_t i = 0;
  for (std::size_t line = 0; line < lines; ++line) {
    const double end = starts.number(line + 1);
    require(starts.number(line) == static_cast<double>(i) && end <= static_cast<double>(count),
            "indptr");
    for (const auto major = static_cast<double>(line); static_cast<double>(i) < end; ++i) {
      const double minor = indices.number(i);
      builder.add(by_row ? major : minor, by_row ? minor : major, data.number(i));
    }
  }
  return std::move(builder).finish();
}

/// The named arrays of the file, or the one unnamed array of a SciPy sparse matrix.
std::vector<Array> read_npz(const std::string& path, const Run& run) {
  const ZipFile zip(path, ".npz");
  std::vector<Array> arrays;
  for (const std::string& member : zip.names()) {
    if (!member.ends_with(".npy")) continue;
    const std::string name = member.substr(0, member.size() - 4);
    const std::string where = fmt::format("{}:{}", path, name);
    try {
      arrays.push_back(parse_npy(zip.unpack(member, where, run).value_or(Bytes()), where));
      arrays.back().name = name;
    } catch (const UnusableArray& reason) {
      warn(run, "left out: {}", reason.what());
    }
  }
  const Array* format = find_array(arrays, "format");
  const bool is_sparse = format != nullptr && format->rows * format->cols == 1 &&
                         find_array(arrays, "shape") != nullptr &&
                         find_array(arrays, "data") != nullptr;
  return is_sparse ? std::vector{scipy_matrix(arrays, path)} : arrays;
}

}  // namespace

std::unique_ptr<DataFile> open_npz(const std::string& path, const ReadContext& context) {
  return std::make_unique<Bundle>(path, read_npz(path, context.run), context);
}

}  // namespace manyview::io
