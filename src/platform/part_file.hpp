#pragma once

#include <filesystem>

namespace manyview::platform {

/// The name under which a file is written until it is whole. What has that name is removed with
/// this object, or by `remove_all`.
class PartFile {
 public:
  explicit PartFile(const std::filesystem::path& folder);
  PartFile(const PartFile&) = delete;
  PartFile& operator=(const PartFile&) = delete;
  ~PartFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// For the handler of a signal that ends the process.
  static void remove_all() noexcept;

 private:
  std::filesystem::path path_;
  std::size_t slot_ = 0;
};

}  // namespace manyview::platform
