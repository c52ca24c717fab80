// Groups, links and attributes. Reading an array is in node_values.cpp.
#include "io/formats/hdf5/node.hpp"

extern "C" {
#include <lzf.h>
}

#include <algorithm>
#include <climits>
#include <type_traits>

#include "base/messages.hpp"
#include "base/spelling.hpp"
#include "io/formats/bytes.hpp"
#include "io/formats/hdf5/handle.hpp"

namespace manyview::io::hdf5 {
namespace {

static_assert(std::is_same_v<hid_t, std::int64_t>);

Node::Kind kind_of(hid_t type) {
  switch (H5Tget_class(type)) {
    case H5T_INTEGER:
      return Node::Kind::integer;
    case H5T_FLOAT:
      return Node::Kind::real;
    case H5T_ENUM:  // h5py's Booleans
      return H5Tget_nmembers(type) <= 3 ? Node::Kind::boolean : Node::Kind::other;
    case H5T_STRING:
      return Node::Kind::text;
    default:
      return H5Tequal(type, H5T_STD_REF_OBJ) > 0 ? Node::Kind::reference : Node::Kind::other;
  }
}

// h5py's compression="lzf". Its third parameter is the size of a chunk.
std::size_t unpack_lzf(unsigned /*flags*/, std::size_t count, const unsigned* parameters,
                       std::size_t packed, std::size_t* room, void** buffer) {
  constexpr std::size_t best_ratio = 88;
  // For strings the parameter counts pointers, and the file holds 16 bytes for each.
  const std::size_t most =
      std::min<std::size_t>(count < 3 ? UINT_MAX : 2UL * parameters[2],
                            std::min<std::size_t>(best_ratio * packed, UINT_MAX));
  void* chunk = H5allocate_memory(most, true);
  const std::size_t size = chunk == nullptr ? 0 : lzf_decompress(*buffer, packed, chunk, most);
  if (size > 0) {
    std::swap(*buffer, chunk);
    *room = most;
  }
  H5free_memory(chunk);
  return size;
}

void add_lzf_filter() {
  static const H5Z_class2_t lzf = {H5Z_CLASS_T_VERS, 32000,   0,         1, "lzf",
                                   nullptr,          nullptr, unpack_lzf};
  if (H5Zfilter_avail(lzf.id) <= 0) H5Zregister(&lzf);
}

/// An attribute, with no values if it is absent or claims more than the file holds.
struct Attribute {
  Attribute(hid_t object, const char* name, std::size_t file_bytes)
      : id(H5Aopen(object, name, H5P_DEFAULT)), type(H5Aget_type(id)) {
    const hssize_t points = H5Sget_simple_extent_npoints(Handle(H5Aget_space(id)));
    const std::size_t each = std::max<std::size_t>(H5Tget_size(type), 1);
    if (points > 0 && static_cast<std::size_t>(points) <= file_bytes / each) count = points;
  }

  Handle id;
  Handle type;
  std::size_t count = 0;
};

}  // namespace

Node::Node(std::int64_t id, std::string where, std::size_t file_bytes)
    : id_(std::make_shared<const Handle>(id)), where_(std::move(where)), file_bytes_(file_bytes) {
  if (id < 0) refuse_damaged();
  if (H5Iget_type(id) == H5I_GROUP) return;
  const Handle type(H5Dget_type(id));
  const Handle space(H5Dget_space(id));
  std::vector<hsize_t> lengths(H5S_MAX_RANK);
  const int rank = H5Sget_simple_extent_dims(space, lengths.data(), nullptr);
  kind_ = rank < 0 || H5Sget_simple_extent_type(space) == H5S_NULL ? Kind::other : kind_of(type);
  shape_.assign(lengths.begin(), lengths.begin() + std::max(rank, 0));
  value_bytes_ = H5Tget_size(type);
  is_signed_ = kind_ == Kind::integer && H5Tget_sign(type) == H5T_SGN_2;
}

Node Node::open(const std::string& path) {
  const std::size_t bytes = map_file(path).view.size();  // names the reason if it cannot be read
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  add_lzf_filter();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access, false, true);  // network file systems often have no locks
  H5Pset_cache(access, 0, 0, 0, 0);          // whole chunks are read, and each only once
  const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
  if (file < 0) refuse("{} is not an HDF5 file, or is cut off; save or copy it again", path);
  Node root(H5Gopen2(file, "/", H5P_DEFAULT), path, bytes);
  root.is_root_ = true;
  return root;
}

void Node::refuse_damaged() const {
  refuse("{} is damaged or cut off; save or copy it again", where_);
}

std::optional<Node> Node::find(const std::string& name) const {
  bool leaves_file = false;
  const Handle links(H5Pcreate(H5P_LINK_ACCESS));
  const H5L_elink_traverse_t stay = [](const char*, const char*, const char*, const char*,
                                       unsigned*, hid_t, void* flag) -> herr_t {
    *static_cast<bool*>(flag) = true;
    return -1;
  };
  H5Pset_elink_cb(links, stay, &leaves_file);
  const bool exists = is_group() && H5Lexists(*id_, name.c_str(), links) > 0;
  const hid_t id = exists ? H5Oopen(*id_, name.c_str(), links) : -1;
  std::string where = fmt::format("{}{}{}", where_, is_root_ ? ':' : '/', name);
  if (leaves_file) refuse("{} is a link to another file; save the data in one file", where);
  if (!exists) return {};
  return Node(id, std::move(where), file_bytes_);
}

Node Node::at(const std::string& name) const {
  std::optional<Node> child = find(name);
  if (!child) refuse("{} lacks its {}; save it again", where_, shown(name));
  return std::move(*child);
}

std::vector<std::string> Node::children() const {
  std::vector<std::string> names;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) noexcept -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  if (is_group() && H5Literate(*id_, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names) < 0) {
    refuse_damaged();
  }
  if (!std::ranges::all_of(names, is_utf8)) refuse_damaged();
  return names;
}

bool Node::has_attribute(const char* name) const { return H5Aexists(*id_, name) > 0; }

std::vector<std::string> Node::attribute_texts(const char* name) const {
  const Attribute attribute(*id_, name, file_bytes_);
  if (attribute.count == 0 || kind_of(attribute.type) != Kind::text) return {};
  auto texts = read_strings(attribute.type, attribute.count,
                            [&](hid_t type, void* to) { return H5Aread(attribute.id, type, to); });
  if (!texts || !std::ranges::all_of(*texts, is_utf8)) refuse_damaged();
  return std::move(*texts);
}

std::string Node::attribute_text(const char* name) const {
  const std::vector<std::string> texts = attribute_texts(name);
  return texts.empty() ? "" : texts[0];
}

std::vector<double> Node::attribute_numbers(const char* name) const {
  const Attribute attribute(*id_, name, file_bytes_);
  std::vector<double> values(attribute.count);
  if (values.empty() || H5Aread(attribute.id, H5T_NATIVE_DOUBLE, values.data()) < 0) return {};
  return values;
}

std::optional<Node> Node::attribute_target(const char* name) const {
  const Attribute attribute(*id_, name, file_bytes_);
  if (attribute.count != 1 || kind_of(attribute.type) != Kind::reference) return {};
  hobj_ref_t reference = 0;
  if (H5Aread(attribute.id, H5T_STD_REF_OBJ, &reference) < 0) refuse_damaged();
  return target(reference);
}

Node Node::target(std::uint64_t reference) const {
  const hobj_ref_t address = reference;
  return {H5Rdereference2(*id_, H5P_DEFAULT, H5R_OBJECT, &address), where_, file_bytes_};
}

}  // namespace manyview::io::hdf5
