#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace manyview {

/// A file that appears whole, by rename, or not at all.
///
/// An empty path or "-" is standard output. That, a pipe and a device are written directly.
class OutputFile {
 public:
  /// Refuses a path that cannot be written, so make it before the work starts.
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);

  /// Puts the file in place. Without this call, what was there stays.
  void commit();

 private:
  void open();
  [[noreturn]] void fail() const;

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;  // empty when writing directly
  std::FILE* file_ = nullptr;
};

}  // namespace manyview
