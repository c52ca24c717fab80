#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/text/byte_source.hpp"

namespace manyview::io {

/// A window that moves through a text file, plain or gzipped. The path "-" is standard input.
class TextFile {
 public:
  /// If it `may_pause`, standard input gives what has come, and does not wait to fill a block.
  TextFile(const std::string& path, const Run& run, bool may_pause = false);
  TextFile(std::string name, ByteSource source);

  [[nodiscard]] const std::string& name() const { return name_; }

  /// What has been read and not yet consumed. `read_more` invalidates it.
  [[nodiscard]] std::string_view text() const { return std::string_view(buffer_).substr(start_); }

  /// True when `text` reaches to the end of the file.
  [[nodiscard]] bool at_end() const { return at_end_; }

  [[nodiscard]] bool is_paused() const { return is_paused_; }
  [[nodiscard]] bool must_wait() const {
    return is_paused_ && text().find('\n') == std::string_view::npos;
  }

  /// The limit on a file's size is one on what is held at once.
  void reset_limit() { bytes_read_ = 0; }

  void consume(std::size_t bytes) { start_ += bytes; }

  /// At least doubles `text`, unless the file ends or pauses first.
  void read_more();

 private:
  std::string name_;
  ByteSource source_;
  std::string buffer_;
  std::size_t bytes_read_ = 0;
  std::size_t start_ = 0;
  bool at_end_ = false;
  bool is_paused_ = false;
};

}  // namespace manyview::io
