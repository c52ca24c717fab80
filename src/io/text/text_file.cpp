#include "io/text/text_file.hpp"

#include <algorithm>
#include <utility>

#include "base/messages.hpp"
#include "io/limits.hpp"

namespace manyview::io {
namespace {

constexpr std::size_t block_bytes = 1 << 20;

std::string name_of(const std::string& path) { return path == "-" ? "standard input" : path; }

}  // namespace

TextFile::TextFile(const std::string& path, const Run& run, bool may_pause)
    : TextFile(name_of(path), open_bytes(path, name_of(path), run, may_pause && path == "-")) {}

TextFile::TextFile(std::string name, ByteSource source)
    : name_(std::move(name)), source_(std::move(source)) {
  read_more();
  if (constexpr std::string_view mark = "\xEF\xBB\xBF"; text().starts_with(mark)) {
    consume(mark.size());
  }
}

void TextFile::read_more() {
  buffer_.erase(0, start_);
  start_ = 0;
  const std::size_t kept = buffer_.size();
  if (kept >= limits::line_bytes) {
    refuse("{} has a line past the limit of {} MiB; look for an unclosed quote, or use .npy", name_,
           limits::line_bytes >> 20);
  }
  const std::size_t wanted = std::max(block_bytes, kept);
  is_paused_ = source_(buffer_, wanted);
  at_end_ = !is_paused_ && buffer_.size() - kept < wanted;
  bytes_read_ += buffer_.size() - kept;
  if (!at_end_ && !is_paused_ && buffer_.find_first_not_of(" \t\r\n", kept) == std::string::npos)
    refuse("{} has a megabyte of empty lines; delete them, or check the file", name_);
  if (bytes_read_ > limits::unpacked_bytes) {
    refuse("{} is past the limit of {} GiB of text; split it, or use .npy", name_,
           limits::unpacked_bytes >> 30);
  }
}

}  // namespace manyview::io
