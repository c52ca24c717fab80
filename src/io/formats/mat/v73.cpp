// Version 7.3: an HDF5 file whose arrays have their axes reversed, and their class as an attribute.
#include <filesystem>

#include "base/messages.hpp"
#include "base/monitor.hpp"
#include "io/formats/hdf5/matrix.hpp"
#include "io/formats/mat/value.hpp"
#include "io/table_options.hpp"
#include "manyview/path.hpp"

namespace manyview::io::mat {
namespace {

using hdf5::Node;
using hdf5::read_column;

// A matrix of zeros has neither values nor their rows.
Value read_sparse(const Node& group) {
  const std::optional<Node> data = group.find("data");
  if (data && !data->has_numbers()) return other("complex");
  const std::vector<double> rows = group.attribute_numbers("MATLAB_sparse");
  const Array starts = read_column(group.at("jc"));
  if (rows.size() != 1 || starts.rows == 0) group.refuse_damaged();
  if (rows[0] == 0 || starts.rows == 1) return {};
  return {.kind = Value::Kind::numbers,
          .array = from_compressed_columns(group.where(), rows[0], starts,
                                           data ? read_column(group.at("ir")) : Array(),
                                           data ? read_column(*data) : Array())};
}

Value read_array(const Node& node, bool is_text) {
  if (!node.has_numbers()) return other("complex");
  const std::vector<std::size_t>& shape = node.shape();
  if (shape.size() > 2) return other("more than two dimensions");
  if (node.size() == 0) return {};
  const std::size_t rows = shape.empty() ? 1 : shape.back();
  if (is_text) {
    const std::vector<std::int32_t> codes = node.numbers<std::int32_t>();
    return text(std::u32string(codes.begin(), codes.end()), rows);
  }
  Array array = read_column(node);
  std::tie(array.rows, array.cols, array.column_major) = std::tuple(rows, array.rows / rows, true);
  return {.kind = Value::Kind::numbers, .array = std::move(array)};
}

class Reader {
 public:
  Reader(const std::string& path, const Run& run)
      : monitor_(run, "reading " + path, 1),
        items_left_(std::filesystem::file_size(to_path(path))) {}

  Value read(const Node& node, int depth) {
    // References can form a loop, or name one cell so often that the walk would never end.
    if (depth > deepest_nesting || items_left_-- == 0) node.refuse_damaged();
    monitor_.advance(0);
    static const Names numeric = {"double", "single", "logical", "int8",   "int16", "int32",
                                  "int64",  "uint8",  "uint16",  "uint32", "uint64"};
    const std::string type = node.attribute_text("MATLAB_class");
    const bool is_numeric = numeric.contains(type);
    if (node.attribute_numbers("MATLAB_empty") == std::vector{1.0}) return {};
    if (is_numeric && node.is_group()) return read_sparse(node);
    if (is_numeric || type == "char") return read_array(node, !is_numeric);
    if (type == "cell") return {.kind = Value::Kind::cell, .items = read_targets(node, depth)};
    if (type == "struct") return read_struct(node, depth);
    return other(type.empty() ? "no MATLAB_class" : type);
  }

 private:
  std::vector<Value> read_targets(const Node& node, int depth) {
    std::vector<Value> items;
    for (const std::uint64_t reference : node.references()) {
      items.push_back(read(node.target(reference), depth + 1));
    }
    return items;
  }

  // In a struct array, each field is a list of references without a class of its own.
  Value read_struct(const Node& group, int depth) {
    const std::vector<std::string> names = group.children();
    Value value{.kind = Value::Kind::structure, .fields = names.size()};
    for (std::size_t f = 0; f < names.size(); ++f) {
      const Node field = group.at(names[f]);
      const bool listed =
          field.kind() == Node::Kind::reference && !field.has_attribute("MATLAB_class");
      std::vector<Value> items =
          listed ? read_targets(field, depth) : std::vector{read(field, depth + 1)};
      if (f == 0) value.items.resize(items.size() * names.size());
      if (items.size() * names.size() != value.items.size()) field.refuse_damaged();
      for (std::size_t i = 0; i < items.size(); ++i) {
        items[i].name = names[f];
        value.items[i * names.size() + f] = std::move(items[i]);
      }
    }
    return value;
  }

  Monitor monitor_;
  std::size_t items_left_;
};

}  // namespace

std::vector<Value> read_v73(const std::string& path, const Run& run) {
  const Node root = Node::open(path);
  Reader reader(path, run);
  std::vector<Value> variables;
  for (const std::string& name : root.children()) {
    if (name.starts_with('#')) continue;  // the items of cells, and the state of objects
    variables.push_back(reader.read(root.at(name), 0));
    variables.back().name = name;
  }
  return variables;
}

}  // namespace manyview::io::mat
