#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace manyview::io::hdf5 {

class Handle;

/// A group or an array of an HDF5 file. Copies share their handle, which keeps the file open.
///
/// An array that claims more than its file or memory can hold is refused before it is read.
class Node {
 public:
  enum class Kind { group, integer, real, boolean, text, reference, other };

  [[nodiscard]] static Node open(const std::string& path);

  /// "path" or "path:obs/phase", for messages.
  [[nodiscard]] const std::string& where() const { return where_; }
  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is_group() const { return kind_ == Kind::group; }
  [[nodiscard]] bool has_numbers() const {
    return kind_ == Kind::integer || kind_ == Kind::real || kind_ == Kind::boolean;
  }

  /// `name` may reach through groups, as "a/b". A link to another file is never followed.
  [[nodiscard]] std::optional<Node> find(const std::string& name) const;
  [[nodiscard]] Node at(const std::string& name) const;
  /// The names in a group, sorted.
  [[nodiscard]] std::vector<std::string> children() const;

  [[nodiscard]] bool has_attribute(const char* name) const;
  /// These give nothing for an attribute that is absent or of another type.
  [[nodiscard]] std::vector<std::string> attribute_texts(const char* name) const;
  [[nodiscard]] std::string attribute_text(const char* name) const;
  [[nodiscard]] std::vector<double> attribute_numbers(const char* name) const;
  [[nodiscard]] std::optional<Node> attribute_target(const char* name) const;

  [[nodiscard]] const std::vector<std::size_t>& shape() const { return shape_; }
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::size_t value_bytes() const { return value_bytes_; }
  [[nodiscard]] bool is_signed() const { return is_signed_; }

  /// Refuses an array that cannot be read, or whose values need more than `bytes_each` allows.
  void require_readable(std::size_t bytes_each) const;

  /// How many steps of the first axis to read at once, so that no chunk is unpacked twice.
  [[nodiscard]] std::size_t block_length() const;

  /// Fills `out` from step `first` of the first axis. A value beyond the range of `T` becomes its
  /// nearest end, or infinite. For float, double, std::int32_t, std::int64_t and std::uint64_t.
  template <class T>
  void read(std::size_t first, std::span<T> out) const;

  template <class T>
  [[nodiscard]] std::vector<T> numbers() const {
    require_readable(sizeof(T));
    std::vector<T> values(size());
    read<T>(0, values);
    return values;
  }

  /// Refuses text that is not UTF-8.
  [[nodiscard]] std::vector<std::string> texts() const;

  [[nodiscard]] std::vector<std::uint64_t> references() const;
  [[nodiscard]] Node target(std::uint64_t reference) const;

  [[noreturn]] void refuse_damaged() const;

 private:
  Node(std::int64_t id, std::string where, std::size_t file_bytes);

  std::shared_ptr<const Handle> id_;
  std::string where_;
  std::size_t file_bytes_ = 0;
  bool is_root_ = false;
  Kind kind_ = Kind::group;
  std::vector<std::size_t> shape_;
  std::size_t value_bytes_ = 0;
  bool is_signed_ = false;
};

}  // namespace manyview::io::hdf5
