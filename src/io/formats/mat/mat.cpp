// What the variables of a MAT file mean as a bundle. Each version's layout has its own file.
#include <algorithm>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/spelling.hpp"
#include "io/formats/bundle.hpp"
#include "io/formats/mat/value.hpp"

namespace manyview::io {
namespace mat {

Value text(std::u32string_view codes, std::size_t rows) {
  if (codes.empty()) return {};
  Value value;
  value.kind = Value::Kind::text;
  value.lines.resize(rows);
  for (std::size_t i = 0; i < codes.size(); ++i) {
    std::u32string& line = value.lines[i % rows];
    const bool ends_pair = codes[i] >> 10 == 0x37 && !line.empty() && line.back() >> 10 == 0x36;
    if (ends_pair) {
      line.back() = 0x10000 + ((line.back() & 0x3FF) << 10 | (codes[i] & 0x3FF));
    } else {
      line.push_back(codes[i]);
    }
  }
  // MATLAB pads the shorter rows with spaces.
  for (std::u32string& line : value.lines) line.resize(line.find_last_not_of(U' ') + 1);
  return value;
}

}  // namespace mat

namespace {

using mat::Value;

// An empty item among strings is a missing label.
bool is_cell_of_strings(const Value& cell) {
  const auto is_string = [](const Value& item) { return item.lines.size() == 1; };
  return std::ranges::any_of(cell.items, is_string) &&
         std::ranges::all_of(cell.items, [&](const Value& item) {
           return is_string(item) || (item.kind == Value::Kind::other && item.what == "empty");
         });
}

/// Names the items of a cell X as X1, X2, the fields of a struct as S.f, and of several as S1.f.
struct Flattener {
  const std::string& path;
  std::vector<Array> arrays{};
  std::vector<LeftOut> left_out{};

  void add(const Value& value, const std::string& name) {
    if (!is_utf8(name)) refuse("{} has a variable whose name is not UTF-8; rename it", path);
    const std::size_t count = value.items.size();
    if (value.kind == Value::Kind::numbers) {
      add_array(value.array, name);
    } else if (value.kind == Value::Kind::text) {
      add_texts(value.lines, name);
    } else if (count == 0) {
      left_out.push_back({name, is_utf8(value.what) ? value.what : "object"});
    } else if (value.kind == Value::Kind::structure) {
      for (std::size_t i = 0; i < count; ++i) {
        const std::string number = count > value.fields ? std::to_string(i / value.fields + 1) : "";
        add(value.items[i], fmt::format("{}{}.{}", name, number, value.items[i].name));
      }
    } else if (is_cell_of_strings(value)) {
      std::vector<std::u32string> lines;
      lines.reserve(count);
      for (const Value& item : value.items)
        lines.push_back(item.lines.empty() ? U"" : item.lines[0]);
      add_texts(lines, name);
    } else {
      for (std::size_t i = 0; i < count; ++i) add(value.items[i], name + std::to_string(i + 1));
    }
  }

  void add_array(Array array, const std::string& name) {
    array.name = name;
    array.where = fmt::format("{}:{}", path, name);
    array.bytes.mapped = false;  // its rows lie across the whole array, so it is converted at once
    arrays.push_back(std::move(array));
  }

  void add_texts(const std::vector<std::u32string>& lines, const std::string& name) {
    std::size_t width = 1;
    for (const std::u32string& line : lines) width = std::max(width, line.size());
    require_memory(4.0 * static_cast<double>(width * lines.size()), "reading " + path);
    const auto padded = std::make_shared<std::u32string>();
    for (const std::u32string& line : lines) padded->append(line).append(width - line.size(), 0);
    add_array(
        {.rows = lines.size(),
         .cols = 1,
         .bytes = {{reinterpret_cast<const char*>(padded->data()), 4 * padded->size()}, padded},
         .element = {'U', 4 * width}},
        name);
  }
};

std::vector<Value> read_variables(const std::string& path, const Run& run) {
  const Bytes file = map_file(path);
  const std::string_view mark = file.view.size() >= 128 ? file.view.substr(124, 4) : "";
  using namespace std::string_view_literals;
  if (file.view.substr(0, 4).find('\0') != std::string_view::npos) return mat::read_v4(file, path);
  if (mark == "\0\1IM"sv || mark == "\1\0MI"sv) return mat::read_v5(file, path, run);
  if (mark == "\0\2IM"sv || mark == "\2\0MI"sv) return mat::read_v73(path, run);
  refuse("{} is not a MATLAB file, or is cut off; save it again with -v7", path);
}

}  // namespace

std::unique_ptr<DataFile> open_mat(const std::string& path, const ReadContext& context) {
  Flattener flat{path};
  for (const Value& variable : read_variables(path, context.run)) {
    flat.add(variable, variable.name);
  }
  return std::make_unique<Bundle>(path, std::move(flat.arrays), context, std::move(flat.left_out));
}

}  // namespace manyview::io
