#pragma once

#include <concepts>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "manyview/path.hpp"

namespace manyview {

namespace platform {
class PartFile;
}

/// A file that appears whole, by rename, or not at all. A symbolic link stays a link.
///
/// An empty path or "-" is standard output. That, the path of an open descriptor, a pipe and a
/// device are written directly. A terminal gets no control characters.
class OutputFile {
 public:
  /// Refuses a path that cannot be written, so make it before the work starts.
  explicit OutputFile(const std::filesystem::path& path);
  /// A text is UTF-8, on every system.
  explicit OutputFile(const std::convertible_to<std::string_view> auto& path)
      : OutputFile(to_path(path)) {}
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);

  /// Puts the file in place. Without this call, what was there stays.
  void commit();

 private:
  void open();
  [[noreturn]] void refuse_path(const std::string& reason) const;
  [[noreturn]] void fail() const;

  std::string name_;
  std::filesystem::path target_;
  std::unique_ptr<platform::PartFile> part_;  // none when writing directly
  std::FILE* file_ = nullptr;
  std::optional<bool> is_terminal_;
};

/// Whether two paths of an `OutputFile` lead to one file, which need not exist yet.
[[nodiscard]] bool same_destination(const std::string& one, const std::string& other);

/// Whether an `OutputFile` at `output` would replace the file that `input` reads, where "-" is
/// standard input.
[[nodiscard]] bool would_overwrite(const std::string& output, const std::string& input);

}  // namespace manyview
