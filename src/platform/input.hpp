#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <system_error>

namespace manyview::platform {

/// A file or a pipe, read in order. The path "-" is standard input.
class InputFile {
 public:
  /// Is told why a call failed. It throws, or returns to have the call made again.
  using OnError = std::function<void(std::error_code)>;

  InputFile(const std::string& path, OnError on_error);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// Fills the start of `buffer`, and returns how many bytes that took: 0 only at the end.
  [[nodiscard]] std::size_t read(std::span<char> buffer);

  /// Whether `read` would return at once, or will within this time.
  [[nodiscard]] bool is_ready(std::chrono::milliseconds within) const;

  /// The first `size` bytes, mapped into memory. They outlive this object.
  [[nodiscard]] std::shared_ptr<const void> map(std::size_t size);

 private:
  void fail() const;

  OnError on_error_;
  int descriptor_ = -1;
};

}  // namespace manyview::platform
